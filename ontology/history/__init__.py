"""Reads the record of actions and proposals as a user may see it, and plans undos."""
