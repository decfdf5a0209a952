"""Reads a project's folder: `ontofn.toml`, and the modules that it names."""
