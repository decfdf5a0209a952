"""Database connections, the differences between SQLite and PostgreSQL, and ontofn's own tables."""
