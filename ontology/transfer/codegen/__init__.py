"""Writes object types for data that exists already: files, folders and databases."""
