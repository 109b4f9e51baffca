"""The experiments whose tables are in the manual. Each is run by a file in `scripts/`."""
