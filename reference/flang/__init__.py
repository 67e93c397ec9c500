"""The reference implementation of flang: the command `flang0`."""
