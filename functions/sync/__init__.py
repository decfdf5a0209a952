"""Keeps live folders in step with the objects that hold their files."""
