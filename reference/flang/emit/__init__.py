"""Printers. A printer decides spelling and nothing about meaning."""
