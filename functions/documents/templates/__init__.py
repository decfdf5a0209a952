"""Fills Jinja2 templates inside Office files."""
