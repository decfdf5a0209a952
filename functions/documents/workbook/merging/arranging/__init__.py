"""Gives the three versions of a merge the same sheets, with each cell at the same place in all."""
