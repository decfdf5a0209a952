"""Draws the pages of a document, with LibreOffice confined."""
