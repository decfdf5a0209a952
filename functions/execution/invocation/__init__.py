"""Calls a function or evaluates code. Workers use it, and so does the host for trusted code."""
