"""Pairs the printed pages of two versions of a file, and finds what differs on them."""
