"""Build the native compiler from its flang source, check the fixed point, and package it."""
