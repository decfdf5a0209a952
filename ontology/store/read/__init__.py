"""Answers queries in SQL, with the user's grants compiled in."""
