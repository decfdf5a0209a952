"""Imports files as edits, exports objects to files, and generates types from existing data."""
