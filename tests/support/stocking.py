"""Sixty items, for batches and shared servers."""

from helpers import plain_sql

STAFF = """
[users.cy]
roles = ["clerk"]
[users.jo]
roles = ["chief"]
[users.kim]
roles = ["chief"]
"""


def restock(project):
    """Reset the project to sixty items with a count of 0 and no history, and return it."""
    ours = ["changes", "actions", "proposals", "keys", "batches"]
    for table in ("item", *(f"ontofn_{name}" for name in ours)):
        plain_sql(project, f"DELETE FROM {table}")
    plain_sql(project, "DELETE FROM ontofn_batch_items")
    rows = ", ".join(f"({n}, 0)" for n in range(60))
    plain_sql(project, f"INSERT INTO item (id, count) VALUES {rows}")
    return project


def counts(project):
    """Return each item's count, in the order of their keys."""
    return [count for (count,) in plain_sql(project, "SELECT count FROM item ORDER BY id")]
