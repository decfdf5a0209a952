"""Compares and checks a file that a plan stores, in a worker that has run no function."""
