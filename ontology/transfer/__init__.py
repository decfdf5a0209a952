"""Files to edits, objects to files, and the source of new types."""
