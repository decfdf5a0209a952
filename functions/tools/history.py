"""The tools with which an agent looks back on its actions, and follows its proposals."""

from collections.abc import Iterator
from itertools import chain

from pydantic import Field

from functions.loading.config import OWNER
from functions.present.review import Review
from functions.present.review_text import review_items, review_lines
from functions.present.text import entry_line
from functions.tools import replies
from functions.tools.conflicts import conflict_notes
from functions.tools.definition import Arguments, Call, built_in
from functions.tools.file_changes import ChangesIn, Offset, changes_reply
from functions.tools.replies import Reply
from ontology.errors import InvalidValue, NotPermitted, UnknownName, brief
from ontology.history.entries import Entry, EntrySummary
from ontology.store.planning.subjects import label_of
from ontology.store.records.left_out import has_left_out

_ACTIONS_A_PAGE = 20
_CHANGES_A_PAGE = 100
_CHANGES_UNASKED = 5


class _Proposal(Arguments):
    id: str
    changes_in: ChangesIn = None
    offset: Offset = 0


@built_in(_Proposal)
def get_proposal(call: Call, given: _Proposal) -> Reply:
    """Learn whether a proposal still waits, is stale, was applied, or was rejected and why. It
    also says which objects its approver left out.
    """
    if given.changes_in:
        return changes_reply(call, given.id, given.changes_in, given.offset)
    entry = call.project.entry(given.id)
    notes = conflict_notes(call.project, entry.changes)
    return replies.for_entry(entry, notes, call.options.console_url)


class _StaleProposal(Arguments):
    id: str


@built_in(_StaleProposal, "changes data")
def refresh_proposal(call: Call, given: _StaleProposal) -> Reply:
    """Run a stale proposal of yours again on the present data. That withdraws it, and makes a new
    proposal, which says how it differs. Nothing is applied.
    """
    if call.project.entry(given.id).user != call.user:
        raise NotPermitted(f"{brief(given.id)} is not yours. list_actions() lists your proposals.")
    receipt = call.project.refresh(given.id)
    notes = conflict_notes(call.project, receipt.changes)
    return replies.for_action(receipt, notes, call.options.console_url)


class _Listing(Arguments):
    id: str | None = Field(None, description="An action or proposal, to list all its changes.")
    offset: Offset = 0
    changes_in: ChangesIn = None


@built_in(_Listing)
def list_actions(call: Call, given: _Listing) -> Reply:
    """List your waiting proposals, and then your applied actions, the latest first. With `id`,
    list each old and new value of one of them. Both come in pages.
    """
    if given.id is None:
        if given.changes_in:
            raise InvalidValue("`changes_in` needs the `id` of the action that stored the file.")
        return _page_of_actions(call, given.offset)
    entry = call.project.entry(given.id)
    if entry.user != call.user:
        raise UnknownName(f"{brief(given.id)} is not yours. Leave out `id` to list your actions.")
    if given.changes_in:
        return changes_reply(call, given.id, given.changes_in, given.offset)
    return _page_of_changes(entry, given.offset)


def _page_of_actions(call: Call, offset: int) -> Reply:
    waiting = [each for each in reversed(call.project.proposals()) if each.user == call.user]
    applied = call.project.history(user=call.user or OWNER, limit=offset + _ACTIONS_A_PAGE + 1)
    items = (_action_lines(call, each) for each in [*waiting, *applied][offset:])
    return replies.for_page("Your actions:", items, offset, _ACTIONS_A_PAGE)


def _action_lines(call: Call, summary: EntrySummary) -> Iterator[str]:
    """Yield an action's line in the list and, if it made only a few changes, those too."""
    yield entry_line(summary)
    if summary.stale:
        yield f"  {summary.stale} get_proposal(id={summary.id!r}) says what to do."
    if has_left_out(call.project.store.live, summary.id):
        yield f"  Some of it was left out. get_proposal(id={summary.id!r}) says what and why."
    if sum(summary.counts.values()) > _CHANGES_UNASKED:
        yield f"  list_actions(id={summary.id!r}) shows the changes."
    else:
        review = Review.of_entry(call.project.entry(summary.id), diffs=None)
        yield from (f"  {line}" for line in review_lines(review))


def _page_of_changes(entry: Entry, offset: int) -> Reply:
    left_out = ([f"left out, and not applied: {label_of(each)}"] for each in entry.left_out)
    items = chain(left_out, review_items(Review.of_entry(entry, entry.diffs)))
    remaining = (item for index, item in enumerate(items) if index >= offset)
    return replies.for_page(entry_line(entry), remaining, offset, _CHANGES_A_PAGE)
