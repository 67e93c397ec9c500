"""From the typed program to structured statements with explicit reference counts."""
