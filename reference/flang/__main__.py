"""`python -m flang` is the command `flang0`."""

from flang.cli.main import main

main()
