"""The receipt of a batch."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from ontology.errors import brief
from ontology.plan import BatchReceipt, Status
from ontology.store.records.batches import Batch

_FAILURES_NAMED = 50
_STATUSES_BY_PRIORITY: tuple[Status, ...] = ("proposed", "applied", "rejected")


def batch_receipt(
    batch: Batch, counts: dict[str, int], failures: dict[Any, str], notes: Sequence[str] = ()
) -> BatchReceipt:
    """Return the batch's receipt, with its first failures as warnings."""
    first_failures = islice(failures.items(), _FAILURES_NAMED)
    warnings = [f"{brief(key)} failed: {why}" for key, why in first_failures]
    if more := len(failures) - len(warnings):
        warnings.append(f"And {more:,} more failed.")
    return BatchReceipt(
        batch.id,
        _status(counts, failures),
        batch.spec.action,
        changes=[],
        warnings=warnings,
        output=" ".join(notes),
        counts=counts,
        failures=failures,
    )


def _status(counts: dict[str, int], failures: dict[Any, str]) -> Status:
    if failures or "failed" in counts or "pending" in counts:
        return "incomplete"
    return next((status for status in _STATUSES_BY_PRIORITY if status in counts), "unchanged")
