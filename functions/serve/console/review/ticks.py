"""The ticks with which a reviewer marks what is wrong, and the changes that they stand for.

A tick is the digest of its object or, after "group-", of all the objects in its group.
"""

import re
from collections.abc import Collection
from typing import Any

from fastapi import Response
from starlette.datastructures import FormData

from functions.actions.leaving_out import why_indivisible
from functions.present.digests import digest_of
from functions.present.review import Review
from functions.serve.console.visitor import Visitor
from ontology.errors import Refused
from ontology.history.entries import Entry
from ontology.plan import Change
from ontology.store.planning.subjects import label_of

_GROUP = "group-"
_TICK = re.compile(f"({_GROUP})?[0-9a-f]+")
_MOST_KEPT = 170  # As many as fit in a cookie.


def tick_of(change: Change) -> str:
    return digest_of([change])


def ticks_in(form: FormData, visitor: Visitor) -> set[str]:
    """Return the form's ticks, with those that the visitor has kept on other pages."""

    def words(name: str) -> set[str]:
        return {word for value in form.getlist(name) for word in str(value).split()}

    return words("wrong") | (_kept(visitor) - words("shown") if "shown" in form else set())


def changes_ticked(entry: Entry, ticks: Collection[str]) -> tuple[list[Change], set[str]]:
    """Return the changes that the ticks stand for, and the ticks that stand for none."""
    wanted = {each for each in ticks if not each.startswith(_GROUP)}
    groups = {each for each in ticks if each.startswith(_GROUP)}
    for group in Review.of_entry(entry, entry.diffs).groups if groups else []:
        members = [card.change for card in group.cards]
        if (tick := _GROUP + digest_of(members)) in groups:
            groups.remove(tick)
            wanted.update(map(tick_of, members))
    known = {tick_of(each): each for each in (*entry.changes, *entry.left_out)} if wanted else {}
    return [each for tick, each in known.items() if tick in wanted], groups | wanted - known.keys()


def checked_changes(entry: Entry, ticks: Collection[str]) -> list[Change]:
    """Return the changes that the ticks stand for. Refuse if any no longer means what it did."""
    changes, unknown = changes_ticked(entry, ticks)
    if unknown:
        raise Refused(
            "Nothing was done, since something that you ticked is no longer as it was shown. "
            "Clear the ticks, and tick again what is wrong."
        )
    return changes


def keep(response: Response, visitor: Visitor, id: str, ticks: Collection[str]) -> None:
    """Have a browser that runs no script remember a proposal's ticks, for this session alone."""
    value = ".".join(sorted(filter(_TICK.fullmatch, ticks)))
    path = f"/proposals/{id}"
    response.set_cookie(_cookie_name(visitor), value, path=path, httponly=True, samesite="strict")


def check_keepable(ticks: Collection[str]) -> None:
    if len(ticks) > _MOST_KEPT:
        raise Refused(
            f"Without JavaScript, at most {_MOST_KEPT} ticks can be kept. Tick a whole group "
            "instead, or turn JavaScript on."
        )


def decision_variables(visitor: Visitor, entry: Entry) -> dict[str, Any]:
    """Return what an entry's page needs for its ticks, and to say what was left out."""
    whole_only = why_indivisible(entry.action, is_batch=entry.batch == entry.id)
    # Whoever sees the parameters sees every change, as an approver must.
    may_approve = entry.parameters is not None and not visitor.project.approver.refusal(entry)
    return {
        "reason": "",
        "ticked": _kept(visitor),
        "whole_only": whole_only if may_approve else None,
        "may_leave_out": may_approve and not whole_only,
        "left_out": [label_of(each) for each in entry.left_out],
    }


def _kept(visitor: Visitor) -> set[str]:
    return set(filter(None, visitor.request.cookies.get(_cookie_name(visitor), "").split(".")))


def _cookie_name(visitor: Visitor) -> str:
    return f"ontofn_ticks_{visitor.csrf[:8]}"
