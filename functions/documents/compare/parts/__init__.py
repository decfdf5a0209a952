"""Compares whole parts, their relationships, and the zip that holds them."""
