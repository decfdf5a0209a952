"""The page of one object, with its history and the ways to change it."""
