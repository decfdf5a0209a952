"""Searches the words inside the files that objects hold."""
