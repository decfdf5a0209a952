"""The helpers that add, delete, sort and copy rows, columns and sheets."""
