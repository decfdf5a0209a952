"""Calls a function or evaluates code, on either side of the sandbox.

A worker uses this for every job, and the host for functions that are set `sandbox = false`.
"""
