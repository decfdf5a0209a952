"""Confines a process, and checks that the confinement holds."""
