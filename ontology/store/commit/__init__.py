"""Checks a plan against the current data, and writes it in one transaction."""
