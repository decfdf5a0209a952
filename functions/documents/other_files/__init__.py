"""Files that are not Office files: text, images, and those that cannot be read."""
