"""`merge`, with what the formats share of it, and the proof that its result is right."""
