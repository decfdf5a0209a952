"""Reads and writes a live folder safely. Nothing here knows of the database."""
