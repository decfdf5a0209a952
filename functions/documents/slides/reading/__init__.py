"""Reads a deck as a person sees it: what its slides inherit, and what they conceal."""
