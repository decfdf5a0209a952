"""Reads, edits, compares and checks Word documents."""
