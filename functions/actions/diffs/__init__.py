"""Compares and checks the files that a plan stores. Workers parse the files, never the host."""
