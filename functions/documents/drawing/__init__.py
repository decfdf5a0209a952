"""Pictures, shapes and charts, which all three formats share."""
