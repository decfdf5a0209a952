"""Writes the differences between two versions of a Word document as tracked changes."""
