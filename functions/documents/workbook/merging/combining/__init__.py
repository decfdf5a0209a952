"""Combines what two sides changed, once the three versions have each cell at the same place."""
