"""Finds the fonts that are installed, and measures text in them."""
