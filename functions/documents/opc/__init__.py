"""The container of every Office file: the zip, its parts and their relationships."""
