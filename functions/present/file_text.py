"""What changes inside one file, as lines of text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from functions.documents.compare.lines import (
    change_line,
    labelled,
    lines_with_headings,
    on_one_line,
)
from functions.present.file_changes import how_to_list
from functions.present.inside_files import Inside, ShownPassage
from functions.present.word_diff import Span
from ontology.errors import listing
from ontology.plan import Passage

_LONGEST_WHOLE = 240
_LONGEST_CONDENSED = 1500
_CONTEXT = 30


class Allowance(NamedTuple):
    """How much of each file a shortened review lists."""

    ordinary: int
    """How many changes, besides those that are easily missed. Results count apart."""
    vital: int | None = None
    """How many easily missed changes, and how many warnings. With None, all are listed."""


ALLOWANCES = (Allowance(20), Allowance(5), Allowance(1), Allowance(1, 20), Allowance(0, 3))
"""From the most generous down. The ordinary changes give way before any others do."""


def inside_lines(inside: Inside, allowance: Allowance | None = None) -> Iterator[str]:
    """Yield a file's damage, losses, warnings and notes, and then its changes."""
    most = allowance.vital if allowance else None
    if inside.origin:
        yield inside.origin
    yield from _remarks("Damage", inside.damage, most)
    if inside.diff.losses:
        yield on_one_line(f"Drops: {', '.join(inside.diff.losses)}")
    yield from _remarks("Warning", inside.warnings, most)
    yield from _remarks("Note", inside.diff.notes, most)
    shown, left_out = _chosen(inside.passages, allowance)
    others = inside.total - len(shown)
    if others or any(each.passage.is_cut for each in shown):
        yield f"Its changes are shortened here. {how_to_list(inside.diff)}"
    yield from lines_with_headings((each.passage for each in shown), passage_line)
    if others:
        kinds = Counter(
            each.passage.kind for each in left_out if each.is_easily_missed or each.is_result
        )
        counts = [f"{count:,} of the kind {kind!r}" for kind, count in kinds.items()]
        yield f"... and {others:,} more" + (f", including {listing(counts)}" if counts else "")


def passage_line(passage: Passage) -> str:
    """Return a change as one line. A long text is cut to the places where it differs."""
    is_long = max(len(passage.before or ""), len(passage.after or "")) > _LONGEST_WHOLE
    if is_long and (passage.kind == "formula" or not passage.displayed):
        words = ShownPassage(passage).words
        if sum(not each.is_same for each in words) > 1:
            before, after = _condensed(words)
            where = labelled(passage.address, passage.label)
            return on_one_line(f"{where}: {before!r} -> {after!r}")
    return on_one_line(change_line(passage))


def _remarks(title: str, remarks: Sequence[str], most: int | None) -> Iterator[str]:
    yield from (on_one_line(f"{title}: {each}") for each in remarks[:most])
    if most is not None and len(remarks) > most:
        yield f"{title}: ... and {len(remarks) - most:,} more"


def _chosen(
    passages: Sequence[ShownPassage], allowance: Allowance | None
) -> tuple[list[ShownPassage], list[ShownPassage]]:
    """Return the changes to list and those to leave out, each in the file's order."""
    shown, left_out = [], []
    seen: Counter[str] = Counter()
    for each in passages:
        # Each heading and easily missed kind has its own allowance, so none crowds out another.
        sort = each.passage.kind if each.is_easily_missed else each.heading or "ordinary"
        most = allowance and (allowance.vital if each.is_easily_missed else allowance.ordinary)
        seen[sort] += 1
        if most is None or seen[sort] <= most:
            shown.append(each)
        else:
            left_out.append(each)
    return shown, left_out


def _condensed(words: Sequence[Span]) -> tuple[str, str]:
    """Return the two texts with the middle of each long unchanged span left out."""
    before = after = ""
    for span in words:
        if span.is_same and len(span.before) > 3 * _CONTEXT:
            ends = f"{span.before[:_CONTEXT]}…{span.before[-_CONTEXT:]}"
            span = Span(ends, ends)
        before, after = before + span.before, after + span.after
    return _cut(before), _cut(after)


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_CONDENSED else text[:_LONGEST_CONDENSED] + "…"
