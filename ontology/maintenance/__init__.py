"""Looks after a database as a whole: backup, prune and copy."""
