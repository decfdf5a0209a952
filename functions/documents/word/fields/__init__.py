"""Reads and changes the fields of a Word document, such as `PAGE` and `REF`."""
