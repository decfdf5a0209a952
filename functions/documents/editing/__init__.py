"""The editing that all formats share: replacing text, copying parts, ids and notes."""
