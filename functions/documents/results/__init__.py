"""What becomes of the files that the helpers return in a run."""
