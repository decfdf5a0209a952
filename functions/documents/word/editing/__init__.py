"""Edits Word documents: revisions, content controls, fields, and the ids that must not repeat."""
