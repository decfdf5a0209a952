"""The parts of `outline` that all formats share."""
