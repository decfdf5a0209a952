"""Confinement on Linux: Landlock for files, seccomp for everything else, and resource limits."""
