"""Linking, inference, coverage and totality: from files to the typed program."""
