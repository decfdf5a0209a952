"""The title of an action or a proposal, and the facts that stand beside its submitter's summary."""

from collections.abc import Mapping

from functions.present.values import legible
from ontology.errors import counted, listing
from ontology.history.entries import EntrySummary

_AD_HOC_CODE = "execute_code_with_edits"
_EDIT_OBJECT = "edit_object"
_MOST_TYPES_NAMED = 3
_OBJECT_VERBS = ("create", "edit", "delete")
_LINK_VERBS = {"link": "add", "unlink": "remove"}


def title_of(entry: EntrySummary) -> str:
    """Return the submitter's summary or else a title such as "Discount: edit 3 Invoice objects"."""
    if entry.summary:
        return entry.summary
    work = "" if entry.live_folder else _work_of(entry.types)  # A sync's facts name its files.
    if (label := action_label(entry)) and not (work and entry.action == _EDIT_OBJECT):
        return f"{label}: {work}" if work else label
    return _capitalized(work) or "Changes that you may not see"


def action_label(entry: EntrySummary) -> str | None:
    """Return the action's name as words, or None for ad hoc code, whose name says nothing."""
    return None if entry.action == _AD_HOC_CODE else label_of(entry.action)


def label_of(name: str) -> str:
    """Return a name from the code as words, such as "Due date" for `due_date`."""
    return _capitalized(name.replace("_", " ").strip() or name)


def attributed(summary: str) -> str:
    """Return a summary for a terminal or a model, marked so that it cannot pass for our words."""
    return f'The submitter says: "{legible(summary)}"'


def _work_of(types: Mapping[str, Mapping[str, int]]) -> str:
    """Return what is done to which types, as in "edit 3 Invoice objects, add 1 link"."""
    parts = []
    for kind in (*_OBJECT_VERBS, *_LINK_VERBS):
        counts = {name: each[kind] for name, each in sorted(types.items()) if each.get(kind)}
        if not counts:
            continue
        total = sum(counts.values())
        if kind in _LINK_VERBS:
            parts.append(f"{_LINK_VERBS[kind]} {counted(total, 'link')}")
        elif len(counts) == 1:
            parts.append(f"{kind} {counted(total, f'{min(counts)} object')}")
        else:
            names = listing([*counts], _MOST_TYPES_NAMED)
            parts.append(f"{kind} {counted(total, 'object')} ({names})")
    return ", ".join(parts)


def _capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]
