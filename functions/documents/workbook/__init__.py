"""Reads and patches workbooks a row at a time, leaving the bytes of all other rows alone."""
