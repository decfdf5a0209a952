"""Scores `merge` on edits that people made, each merged with an unrelated edit of ours."""
