"""The reference scheduler, which executes the runs of a program with processes."""
