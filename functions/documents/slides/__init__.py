"""Reads, edits, compares and checks PowerPoint decks."""
