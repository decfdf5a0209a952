"""Reads and edits the rows and columns of a table in a Word document or on a slide."""
