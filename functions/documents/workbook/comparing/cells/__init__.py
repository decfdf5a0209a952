"""Compares what is in a sheet's grid: its cells, rows and columns."""
