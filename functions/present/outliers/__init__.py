"""Finds the changes that are unlike the others, and says why. docs/review.md gives the method."""
