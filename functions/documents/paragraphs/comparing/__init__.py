"""Compares paragraphs and tables, whichever markup they are in."""
