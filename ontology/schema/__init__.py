"""Object types: how users declare them with SQLAlchemy, and the schema that is read from that."""
