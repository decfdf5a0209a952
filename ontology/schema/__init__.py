"""Object types: declared in SQLAlchemy's notation, then read into a plain model."""
