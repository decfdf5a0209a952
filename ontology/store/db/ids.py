"""The ids in our own tables."""

import secrets


def new_id() -> str:
    """For an action, a proposal or a batch. One command takes any of the three."""
    return secrets.token_hex(6)


def is_id(given: object) -> bool:
    """Anything else names nothing, and may be text that the database would refuse."""
    return isinstance(given, str) and given.isascii() and given.isalnum()
