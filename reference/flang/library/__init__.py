"""Twins of the library functions whose results reach the output of both compilers."""
