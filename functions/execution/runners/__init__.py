"""Runs a piece of code, with no project."""
