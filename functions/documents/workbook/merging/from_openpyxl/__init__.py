"""Turns what was done through openpyxl into the versions of a merge."""
