"""Compares the shapes, pictures, charts and themes that all formats share."""
