"""Adds, copies, moves and deletes slides."""
