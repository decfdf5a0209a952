"""Shows a large entry from a stored overview, without loading its changes."""
