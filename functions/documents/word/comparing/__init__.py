"""Compares two versions of a Word document."""
