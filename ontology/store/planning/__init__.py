"""Turns edits into a plan: the exact changes that they mean on one snapshot."""
