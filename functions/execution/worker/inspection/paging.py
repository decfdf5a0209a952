"""Picks one page of a file's changes."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from functions.documents.compare.changes import Difference
from functions.documents.compare.lines import heading_of
from functions.execution.protocol.inspection import Page
from functions.present.outliers.long_diffs import MOST_EXAMINED, LaterFindings, examine_later
from ontology.plan import EASILY_MISSED_KINDS, Passage

_MOST_LATER = 50
_NOTABLE_KINDS = (*EASILY_MISSED_KINDS, "result")


def page_of(changes: Sequence[Difference], page: Page) -> tuple[list[Passage], int]:
    """Return the changes on a page, and how many there are on all pages."""
    if page.part_length:
        parts = [part for each in changes for part in _parts(_passage(each), page.part_length)]
        return parts[page.offset :][: page.limit], len(parts)
    shown = changes[page.offset :][: page.limit]
    return [_passage(each, page.longest) for each in shown], len(changes)


def odd_after(changes: Sequence[Difference], page: Page, filename: str) -> LaterFindings:
    """Examine the changes that a plan has no room for. No other page needs that."""
    if page != Page() or page.limit is None or len(changes) <= page.limit:
        return LaterFindings(0, {}, set())
    passages = [_passage(each, page.longest) for each in changes[:MOST_EXAMINED]]
    return examine_later(passages, page.limit, filename)


def odd_among(changes: Sequence[Difference], filename: str) -> list[tuple[Difference, str]]:
    """Return the oddest of a file's changes, each with the words that say why it is odd."""
    examined = changes[:MOST_EXAMINED]
    passages = [_passage(each, Page().longest) for each in examined]
    reasons = examine_later(passages, 0, filename).reasons
    return [(each, reasons[each.address]) for each in examined if each.address in reasons]


def notable_after(changes: Sequence[Difference], page: Page, kept: Container[int]) -> list[Passage]:
    """Return the first few results, and changes of each easily missed kind, after a page.

    The changes at the indexes in `kept` are returned too.
    """
    start = len(changes) if page.limit is None else page.offset + page.limit
    seen: Counter[str] = Counter()
    found = []
    for index, change in enumerate(changes[start:], start):
        sort = heading_of(change) or change.kind
        seen[sort] += 1
        if index in kept or (change.kind in _NOTABLE_KINDS and seen[sort] <= _MOST_LATER):
            found.append(_passage(change, page.longest))
    return found


def _passage(change: Difference, longest: int | None = None) -> Passage:
    cut = change.shortened(longest) if longest else change
    return Passage(
        cut.address,
        cut.before,
        cut.after,
        cut.kind,
        is_cut=cut != change,
        label=cut.label,
        displayed=cut.displayed,
        calculated_by=cut.calculated_by,
        follows=cut.follows,
    )


def _parts(passage: Passage, length: int) -> Iterator[Passage]:
    """Yield a change with long texts as several, which together hold both texts whole."""
    starts = range(0, max(len(passage.before or ""), len(passage.after or "")), length)
    if len(starts) <= 1:
        yield passage
        return
    for number, start in enumerate(starts, 1):
        yield replace(
            passage,
            address=f"{passage.address} (part {number} of {len(starts)})",
            before=passage.before and passage.before[start : start + length],
            after=passage.after and passage.after[start : start + length],
            is_cut=True,
            displayed=None,
        )
