"""Reads and checks the edits that an action's code returns."""

from pydantic import ValidationError

from functions.loading.catalog import EXECUTE_WITH_EDITS
from ontology.edits import EditRecord, edit_records
from ontology.errors import DuplicateEdits, FunctionFailed, InvalidEdits, brief, counted, listing


def parse_edits(result: bytes) -> list[EditRecord]:
    """Return the edit records in a function's result, or raise `FunctionFailed`."""
    try:
        return edit_records.validate_json(result)
    except ValidationError:
        raise FunctionFailed("The function's result is not a list of edits.") from None


def merge_edits(edits_by_call: list[list[EditRecord]]) -> list[EditRecord]:
    """Join the edits of several calls. Raise `DuplicateEdits` if two calls change one object.

    Each call saw the same data, so the second edit of an object would overwrite the first.
    """
    if len(edits_by_call) == 1:
        return edits_by_call[0]
    first_call: dict[tuple[str, str], int] = {}
    for number, records in enumerate(edits_by_call, 1):
        for kind, type_name, key, _ in records:
            if kind in ("link", "unlink"):
                continue
            first = first_call.setdefault((type_name, str(key)), number)
            if first != number:
                raise DuplicateEdits(
                    f"Requests {first} and {number} both change {type_name} {brief(key)}, so "
                    "nothing was changed. Put them in separate batches."
                )
    return [record for records in edits_by_call for record in records]


def unreturned_warnings(action: str, unreturned: list[EditRecord]) -> list[str]:
    """Return a warning about edits that the code recorded and did not return.

    A project's function may mean to discard them. An agent's code never does, so for that action
    this raises `InvalidEdits`.
    """
    if not unreturned:
        return []
    objects = listing([f"{type_name} {brief(key)}" for _, type_name, key, _ in unreturned])
    found = f"{counted(len(unreturned), 'edit')} ({objects}) went into an edits container that"
    if action != EXECUTE_WITH_EDITS:
        return [f"{found} {action} did not return, and will not be applied."]
    raise InvalidEdits(
        f"{found} was not returned, so nothing was changed. Write `edits = "
        "client.ontology.edits()` once, outside any loop or function, and use only that one."
    )
