"""Starts and confines a process, and checks that the confinement holds.

The host uses `backend` and `processes`. The other modules run in the new process, before it is
given any untrusted code.
"""
