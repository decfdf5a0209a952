"""Keeps objects in a SQL database: reads snapshots, makes plans, and commits them."""
