"""Applies one action to each of many objects, on this machine or on Ray."""
