"""The table of a type's objects, with its search and its filter."""
