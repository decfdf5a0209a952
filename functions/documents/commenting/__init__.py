"""Reads the comments of any Office file, and adds them to Word documents."""
