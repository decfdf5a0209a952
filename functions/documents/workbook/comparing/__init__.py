"""The diff of two workbooks: their alignment, in a reviewer's words."""
