"""Reads and writes a live folder safely. Only `keys.py` knows of the database."""
