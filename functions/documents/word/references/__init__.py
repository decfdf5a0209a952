"""Keeps cross-references, captions and tables of contents true when a document changes."""
