"""Chooses the proposals of a batch that an approver leaves out. Each is left out whole."""

from collections.abc import Mapping, Sequence
from typing import Any

from functions.actions.approval import Approver
from functions.actions.leaving_out import found_among, nothing_remains, subjects_in
from functions.batches.starting import parameter_type
from ontology.errors import OntologyError
from ontology.history.log import Log
from ontology.history.visibility import through_grants
from ontology.plan import Change, Target
from ontology.store.planning.subjects import Subject
from ontology.store.records.batches import Batch
from ontology.store.records.left_out import stored_left_out


def parts_to_leave_out(
    batch: Batch,
    waiting: Mapping[str, Any],
    chosen: Sequence[Subject],
    approver: Approver,
    log: Log,
) -> dict[str, list[Change]]:
    """Return the changes of each waiting proposal that changes a chosen object, or ran for one.

    `waiting` has the key of each proposal's object, by its id. The user must be able to approve
    them all. An object that was left out earlier may be chosen again, to resume an approval.
    """
    if not chosen:
        return {}
    schema = log.reader.schema
    parts = {id: approver.approvable(id)[1].changes for id in waiting}
    own_objects = _own_objects(batch, waiting, approver)
    earlier = through_grants(stored_left_out(log.reader, batch.id)[0], log.reader)
    changes = [*(change for part in parts.values() for change in part), *earlier]
    subjects = found_among(chosen, changes, schema, also=own_objects.values())
    left_out = {
        id: part
        for id, part in parts.items()
        if own_objects.get(id) in subjects or any(subjects_in(x, schema) & subjects for x in part)
    }
    if len(left_out) == len(parts):
        raise nothing_remains(batch.id)
    return left_out


def _own_objects(batch: Batch, waiting: Mapping[str, Any], approver: Approver) -> dict[str, Target]:
    """Return the object that each proposal ran for, if the approver can see it."""
    try:
        type_schema = parameter_type(approver.whole_catalog, batch.spec.action, batch.spec.each)
        keys = {id: type_schema.key.operand(key) for id, key in waiting.items()}
    except OntologyError:  # It is an undo, or the action or its parameter has changed since.
        return {}
    visible = approver.store.live.existing(type_schema, keys.values())
    return {id: (type_schema.name, key) for id, key in keys.items() if key in visible}
