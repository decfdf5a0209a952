"""Writes files into a project's folder: a new project, or type stubs."""
