"""The reading that all formats share: `outline`, `text`, `find`, and what is concealed."""
