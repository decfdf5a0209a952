"""Generates the source code of object types from existing files, folders and databases."""
