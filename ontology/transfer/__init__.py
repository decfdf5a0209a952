"""Files to edits, and objects to files."""
