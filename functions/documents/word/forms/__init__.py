"""Reads and fills the content controls and the legacy form fields of a Word document."""
