"""The tools with which an agent looks back on its actions and proposals."""

from collections.abc import Iterable, Iterator
from itertools import chain

from pydantic import Field, NonNegativeInt

from functions.present.text import change_lines, diff_lines, entry_line
from functions.tools import replies
from functions.tools.definition import Arguments, Call, built_in
from functions.tools.replies import Reply
from ontology.errors import UnknownName, brief
from ontology.history.entries import Entry
from ontology.history.log import Log

_ACTIONS_A_PAGE = 20
_CHANGES_A_PAGE = 100
_CHANGES_UNASKED = 5


class _Proposal(Arguments):
    id: str


@built_in(_Proposal)
def get_proposal(call: Call, given: _Proposal) -> Reply:
    """Learn whether a proposal still waits, was applied, or was rejected and why."""
    return replies.for_entry(call.project.log.entry(given.id), call.options.console_url)


class _Listing(Arguments):
    id: str | None = Field(None, description="An action or proposal, to list all its changes.")
    offset: NonNegativeInt = Field(0, description="How many to skip, as the last page said.")


@built_in(_Listing)
def list_actions(call: Call, given: _Listing) -> Reply:
    """List your waiting proposals, and then your applied actions, the latest first. With `id`,
    list each old and new value of one of them. Both come in pages.
    """
    if given.id is None:
        return _page_of_actions(call.project.log, call.user, given.offset)
    entry = call.project.log.entry(given.id)
    if entry.user != call.user:
        raise UnknownName(f"{brief(given.id)} is not yours. Leave out `id` to list your actions.")
    return _page_of_changes(entry, given.offset)


def _page_of_actions(log: Log, user: str | None, offset: int) -> Reply:
    waiting = [each for each in reversed(log.proposals()) if each.user == user]
    applied = log.entries(offset + _ACTIONS_A_PAGE + 1, user=user or "")
    items = (_summary(log, each) for each in [*waiting, *applied][offset:])
    return replies.for_page("Your actions:", items, offset, _ACTIONS_A_PAGE)


def _summary(log: Log, head: Entry) -> Iterator[str]:
    yield entry_line(head)
    if sum(head.counts.values()) > _CHANGES_UNASKED:
        yield f"  list_actions(id={head.id!r}) shows the changes."
    else:
        changes = log.entry(head.id).changes
        yield from (f"  {line}" for change in changes for line in change_lines(change))


def _page_of_changes(entry: Entry, offset: int) -> Reply:
    """What changed inside files follows the changes of objects."""
    diffs = (entry.diffs or [])[max(offset - len(entry.changes), 0) :]
    items: Iterable[Iterable[str]] = chain(
        map(change_lines, entry.changes[offset:]), (diff_lines([each]) for each in diffs)
    )
    return replies.for_page(entry_line(entry), items, offset, _CHANGES_A_PAGE)
