"""Checks what an approver asks to leave out, against what the proposal changes."""

import difflib
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from functions.loading.catalog import BUILT_IN_ACTIONS, EXECUTE_WITH_EDITS
from ontology.errors import InvalidValue, Refused, listing
from ontology.history.undoing.planning import UNDO
from ontology.plan import Change, Plan, Target
from ontology.schema.model import Schema
from ontology.store.planning.remainder import split
from ontology.store.planning.subjects import Subject, label_of, labels_of, objects_in, subject_of
from ontology.store.read.reader import Reader
from ontology.values import NewKey

_MOST_NAMED = 20


def remainder_of(
    id: str, plan: Plan, chosen: Sequence[Subject], reader: Reader
) -> tuple[Plan, list[Change]]:
    """Return a proposal's plan without the chosen objects, and the changes that are left out."""
    if not chosen:
        return plan, []
    _check_divisible(id, plan.action)
    rest, left_out = split(plan, found_among(chosen, plan.changes, reader.schema), reader)
    if not rest.changes:
        raise nothing_remains(id)
    return rest, left_out


def also_left_out(left_out: Sequence[Change], chosen: Collection[Subject]) -> list[str]:
    """Return a warning if more is left out than the approver named, or else none."""
    named = set(chosen)
    # An object with no key yet is named by its number. The full list of what is left out has it.
    others = [x for x in left_out if subject_of(x) not in named and not _lacks_key(x)]
    if not others:
        return []
    return [f"You did not name these, but they go with those that you did: {labels_of(others)}."]


def why_indivisible(action: str, *, is_batch: bool) -> str | None:
    """Return why nothing can be left out of such a proposal, or None if something can."""
    if is_batch or action == EXECUTE_WITH_EDITS:
        return None
    if action == UNDO:
        return "An undo is approved whole or not at all, so that it takes back a whole action."
    if action in BUILT_IN_ACTIONS:
        return f"This {action} is approved whole or not at all, as its submitter gave it."
    return (
        f"The edits of {action} are approved whole or not at all, since half of them could break "
        "its rules, as half of a transfer would."
    )


def _check_divisible(id: str, action: str) -> None:
    """Raise `Refused` unless objects can be left out of a single proposal of this action."""
    if why := why_indivisible(action, is_batch=False):
        raise Refused(
            f"Nothing can be left out of {id}, so nothing was applied. {why} Reject it, and name "
            f"the wrong objects in the reason. Only {EXECUTE_WITH_EDITS} and batches can be "
            "approved in part."
        )


def found_among(
    chosen: Sequence[Subject],
    changes: Sequence[Change],
    schema: Schema,
    also: Collection[Target] = (),
) -> set[Subject]:
    """Return the chosen subjects, or raise `InvalidValue` if the changes lack any of them.

    A new object whose key is yet to be generated is chosen by its number, as in "new-2". `also`
    holds further objects that may be chosen.
    """
    numbered = _numbered(changes)
    wanted = [numbered[each].target if each in numbered else each for each in chosen]
    known = {*also, *(subject for change in changes for subject in subjects_in(change, schema))}
    if unknown := [each for each in wanted if each not in known]:
        raise InvalidValue(
            f"Nothing was applied, since no change that waits is about "
            f"{listing([_label(each, schema) for each in unknown])}. "
            + _advice(unknown[0], known, numbered, schema)
        )
    return set(wanted)


def subjects_in(change: Change, schema: Schema) -> set[Subject]:
    """Return each subject by which a change can be chosen. A link is chosen by either end too."""
    return {subject_of(change), *objects_in(change, schema)}


def nothing_remains(id: str) -> Refused:
    return Refused(f"That leaves out all of {id}, so nothing was done. Reject it instead.")


def _lacks_key(change: Change) -> bool:
    return change.kind == "create" and isinstance(change.key, NewKey)


def _numbered(changes: Iterable[Change]) -> dict[Subject, Change]:
    """Return the creates that have no key yet, by their type and their number within it."""
    counts: Counter[str] = Counter()
    numbered: dict[Subject, Change] = {}
    for change in changes:
        if _lacks_key(change):
            counts[change.type] += 1
            numbered[change.type, f"new-{counts[change.type]}"] = change
    return numbered


def _advice(
    unknown: Subject, known: set[Subject], numbered: dict[Subject, Change], schema: Schema
) -> str:
    """Say what could be left out, and what was probably meant."""
    objects = (each for each in known if len(each) == 2 and not isinstance(each[1], NewKey))
    labels = sorted(_label(each, schema) for each in objects)
    sentences = [f"You can leave out {listing(labels, _MOST_NAMED)}."] if labels else []
    if nearest := difflib.get_close_matches(_label(unknown, schema), labels, n=1, cutoff=0.85):
        sentences.append(f"Did you mean {nearest[0]}?")
    if new := [f"{key} is {label_of(change)}" for (_, key), change in numbered.items()]:
        sentences.append(
            f"Give a new object's number as its key: {listing(new, _MOST_NAMED, '; ')}."
        )
    return " ".join(sentences)


def _label(subject: Subject, schema: Schema) -> str:
    type_name, key, *link = subject
    label = schema.type_named(type_name).label(key)
    return f"that link of {label}" if link else label
