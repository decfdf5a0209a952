"""Stores the bytes of files: in the database, in a folder, or in S3."""
