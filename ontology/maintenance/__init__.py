"""Looks after a database as a whole: migrate, back up, prune and copy."""
