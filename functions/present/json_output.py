"""Plans, receipts and entries of the history as JSON, for `--json` and for REST."""

from collections.abc import Mapping
from typing import Any

from functions.present.json_data import to_json_data
from functions.present.review import Review
from ontology.history.entries import Entry
from ontology.plan import BatchReceipt, Plan, Receipt

Json = dict[str, Any]


def result_as_json(result: Plan | Receipt) -> Json:
    """Return a plan or a receipt as JSON data. A plan has no id, and the status "preview"."""
    data = {
        "id": result.id if isinstance(result, Receipt) else None,
        "status": result.status if isinstance(result, Receipt) else "preview",
        "action": result.action,
        "changes": to_json_data(result.changes),
        "diffs": to_json_data(result.diffs),
        "groups": _groups(result),
        "warnings": result.warnings,
        "output": result.output,
    }
    if isinstance(result, Receipt) and result.written:
        data["written"] = result.written
    if isinstance(result, Receipt) and result.replaces:
        data |= {"replaces": result.replaces, "differences": to_json_data(result.differences)}
    if isinstance(result, Receipt) and result.left_out:
        data["left_out"] = to_json_data(result.left_out)
    if isinstance(result, BatchReceipt):
        data |= {"counts": result.counts, "failures": failures_as_json(result.failures)}
    return data


def entry_as_json(entry: Entry) -> Json:
    return {**to_json_data(entry), "groups": _groups(entry)}


def failures_as_json(failures: Mapping[Any, str]) -> list[Json]:
    return [{"key": to_json_data(key), "error": why} for key, why in failures.items()]


def _groups(subject: Plan | Receipt | Entry) -> list[Json]:
    """Return the review's groups, in its order. Each names its changes by their indexes."""
    differences = None if isinstance(subject, Plan) else subject.differences
    return [
        {
            "likeness": group.likeness,
            "stands_out": group.stands_out,
            "description": group.description,
            "changes": [card.position for card in group.cards],
            "reasons": [[each.words for each in why] for why in group.reasons.values()],
        }
        for group in Review(subject.changes, subject.diffs, differences).groups
    ]
