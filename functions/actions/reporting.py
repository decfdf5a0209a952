"""Plans, receipts and results as text for people and agents, and as JSON for programs."""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Any

from functions.actions.plain import plain
from ontology.errors import counted
from ontology.media import Media
from ontology.store.plan import Change, Plan, Receipt

_LONGEST_VALUE = 200
_DONE = {
    "create": ("object", "created"),
    "edit": ("object", "edited"),
    "delete": ("object", "deleted"),
    "link": ("link", "added"),
    "unlink": ("link", "removed"),
}


def headline(result: Plan | Receipt) -> str:
    counts: Counter[str] = Counter(change.kind for change in result.changes)
    summary = ", ".join(
        f"{counted(counts[kind], noun)} {done}"
        for kind, (noun, done) in _DONE.items()
        if counts[kind]
    )
    if isinstance(result, Plan):
        return f"Preview of {result.action}: {summary or 'no changes'}. Nothing was applied."
    if result.status == "unchanged":
        return f"Status: unchanged. {result.action} made no edit that changes a value."
    return f"Status: applied. {result.action} ({result.id}): {summary}."


def change_lines(change: Change) -> Iterator[str]:
    yield f"{change.kind} {change.type} {_shown(change.key)}"
    before, after = change.before or {}, change.after or {}
    for name in before | after:
        if change.kind == "edit":
            yield f"  {name}: {' -> '.join(_contrasted(before[name], after[name]))}"
        elif (value := (before | after)[name]) is not None:
            yield f"  {name}: {_shown(value)}"


def as_json(result: Plan | Receipt) -> dict[str, Any]:
    receipt = result if isinstance(result, Receipt) else None
    return {
        "id": receipt and receipt.id,
        "status": receipt.status if receipt else "preview",
        "action": result.action,
        "changes": plain(result.changes),
        "warnings": result.warnings,
        "output": result.output,
    }


def value_text(value: object) -> str:
    """A function's result: text as it is, anything else as JSON."""
    data = plain(value)
    return data if isinstance(data, str) else json.dumps(data, indent=2, ensure_ascii=False)


def _contrasted(old: object, new: object) -> tuple[str, str]:
    """Long texts are shown from just before the place where they differ."""
    if (
        isinstance(old, str)
        and isinstance(new, str)
        and len(max(old, new, key=len)) > _LONGEST_VALUE
    ):
        same = next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), None)
        start = (min(len(old), len(new)) if same is None else same) - 40
        if start > 0:
            return f"...{_shown(old[start:])}", f"...{_shown(new[start:])}"
    return _shown(old), _shown(new)


def _shown(value: object) -> str:
    """Quoted, so that text can pass neither for another line nor for a terminal's command."""
    if isinstance(value, Media):
        return str(value.file)
    text = str(value) if isinstance(value, Decimal | date) else repr(value)
    if len(text) <= _LONGEST_VALUE:
        return text
    return f"{text[:_LONGEST_VALUE]}... ({len(text):,} characters)"
