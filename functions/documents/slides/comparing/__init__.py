"""Compares two versions of a deck."""
