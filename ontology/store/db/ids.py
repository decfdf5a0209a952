"""Makes and recognises the ids of actions, proposals, batches and uploads."""

import secrets


def new_id() -> str:
    """Return a random id for an action, a proposal or a batch.

    The three look alike, since one command takes any of them.
    """
    return secrets.token_hex(6)


def is_id(given: object) -> bool:
    """Return whether `given` could be an id. Other text might make the database fail a query."""
    return isinstance(given, str) and given.isascii() and given.isalnum()
