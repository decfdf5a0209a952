"""Reads and writes the text at an address, wherever a file keeps it."""
