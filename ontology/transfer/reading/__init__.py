"""Reads tables from CSV, Excel and JSON files. An ambiguous value is refused, never guessed."""
