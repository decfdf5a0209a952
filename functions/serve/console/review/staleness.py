"""What a proposal's page says of its being stale."""

from dataclasses import dataclass, replace

from functions.serve.console.visitor import Visitor
from ontology.errors import Conflict, OntologyError, ReadsMoved
from ontology.history.entries import Entry, LaterChange


@dataclass(frozen=True)
class StaleNotice:
    """Why a waiting proposal is stale, and what the visitor can do about it."""

    changes: list[LaterChange]
    only_reads_changed: bool
    """Whether nothing that it writes has changed, so that it can be approved anyway."""
    refusal: str | None
    """Why the visitor cannot refresh it, or None if they can."""


def stale_notice(
    visitor: Visitor, entry: Entry, obstacle: OntologyError | None
) -> StaleNotice | None:
    """Return the notice of a stale proposal, or None. `obstacle` is what approving would raise.

    The entry knows who changed what, but only a rehearsal of the approval finds every conflict.
    """
    changes, only_reads = entry.later_changes, entry.only_reads_changed
    if isinstance(obstacle, Conflict) and obstacle.moved:
        is_of_reads = isinstance(obstacle, ReadsMoved)
        if not changes or is_of_reads != only_reads:
            changes, only_reads = [LaterChange(obstacle.moved.removesuffix("."))], is_of_reads
    if not changes:
        return None
    refusal = visitor.project.refresher.refusal(entry)
    changes = [replace(each, what=in_plain_words(each.what)) for each in changes]
    return StaleNotice(changes, only_reads, refusal.message if refusal else None)


def in_plain_words(moved: str) -> str:
    """Reword a sentence on changed reads, which is written for agents, for a reviewer."""
    subjects = moved.removeprefix("What its code read has changed: ")
    if subjects == moved:
        return moved
    plain = subjects.replace("a query of ", "the objects of the type ")
    return f"It was worked out from data that have changed since: {plain}"
