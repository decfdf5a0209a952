"""Finds words in a PDF, which records where its lines end but not where its paragraphs do."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, cycle, pairwise, product, zip_longest
from typing import NamedTuple

from functions.documents.addresses import Numbered
from functions.documents.pdf.reading import Page

_LINES_AT_AN_EDGE = 3


class _Found(NamedTuple):
    """A match among some lines."""

    first: tuple[int, int]
    """The line and the column at which it starts."""
    last: tuple[int, int]
    """The line and the column at which it ends."""
    text: str
    """Those lines, joined."""
    span: tuple[int, int]


def matches_on_pages(
    pages: list[Page], pattern: re.Pattern[str]
) -> Iterator[tuple[str, str, int, int]]:
    """Yield each match's address, the lines that hold it, and its start and end in those."""
    for page, following in zip_longest(pages, pages[1:]):
        for each in _matches(page.lines, pattern):
            yield str(page.address), each.text, *each.span
        if following:
            ending, opening = _around_break(page, following)
            for each in _matches([*ending, *opening], pattern):
                if each.first[0] < len(ending) <= each.last[0]:
                    address = Numbered("page", page.number, following.number)
                    yield str(address), each.text, *each.span


def running_texts(pages: list[Page]) -> Iterator[str]:
    """Yield the text of each page and of each page break, in which a phrase may be looked for.

    Where a line ends in a hyphen or the like, the text comes both joined there and divided.
    """
    blocks: list[Sequence[str]] = [each.lines for each in pages]
    blocks += [[*chain(*_around_break(*pair))] for pair in pairwise(pages)]
    for lines in blocks:
        choices = [_ways_to_end(line) for line in lines]
        yield from dict.fromkeys("".join(each[at] for each in choices) for at in (0, -1))


def _matches(lines: Sequence[str], pattern: re.Pattern[str]) -> list[_Found]:
    """Return the matches in any reading of the lines. Of two that overlap, the first is kept."""
    plain, *others = _readings(lines)
    found = list(_matches_in_reading(plain, pattern))
    for each in (x for reading in others for x in _matches_in_reading(reading, pattern)):
        is_wrapped = each.first[0] < each.last[0]
        if is_wrapped and not any(x.first < each.last and each.first < x.last for x in found):
            found.append(each)
    return sorted(found)


def _matches_in_reading(lines: Sequence[str], pattern: re.Pattern[str]) -> Iterator[_Found]:
    text = "".join(lines)
    starts = list(accumulate(map(len, lines), initial=0))
    for match in pattern.finditer(text):
        if match[0].strip():
            first, last = bisect(starts, match.start()) - 1, bisect(starts, match.end() - 1) - 1
            start, end = (each - starts[first] for each in match.span())
            joined = text[starts[first] : starts[last + 1]].replace("\n", " ")
            shown = joined[: max(end, len(joined.rstrip()))]
            yield _Found((first, start), (last, match.end() - starts[last]), shown, (start, end))


def _readings(lines: Sequence[str]) -> list[tuple[str, ...]]:
    """Return ways of joining the lines, each as the lines with what follows them.

    The first keeps the breaks between words, so that `.*` in a pattern stops at one. The others
    have every combination for any two doubtful breaks in a row.
    """
    choices = [_ways_to_end(line) for line in lines]
    readings = [tuple(re.sub(" $", "\n", each[0]) for each in choices)]
    for pair in product(range(3), repeat=2):
        turns = cycle(pair)
        readings.append(tuple(x[next(turns) % len(x)] if len(x) > 1 else x[0] for x in choices))
    return list(dict.fromkeys(readings))


def _ways_to_end(line: str) -> tuple[str, ...]:
    """Return how a line may lead into the next, the likeliest first."""
    if line[-1] in "-\u2010" and line[-2:-1].isalpha():
        return line[:-1], line, f"{line} "  # As in "confidential", "well-known" and "pre- and".
    if line[-1] in "-/\u2010\u2013\u2014" or unicodedata.east_asian_width(line[-1]) in ("W", "F"):
        return line, f"{line} "
    return (f"{line} ",)


def _around_break(page: Page, following: Page) -> tuple[list[str], list[str]]:
    """Return the lines just before and after a page break, without the headers and footers."""
    running = _edges(page) & _edges(following)
    before, after = (
        [line for line in each.lines if _unnumbered(line) not in running]
        for each in (page, following)
    )
    return before[-_LINES_AT_AN_EDGE:], after[:_LINES_AT_AN_EDGE]


def _edges(page: Page) -> set[str]:
    lines = (*page.lines[:_LINES_AT_AN_EDGE], *page.lines[-_LINES_AT_AN_EDGE:])
    return set(map(_unnumbered, lines))


def _unnumbered(line: str) -> str:
    return re.sub(r"\d+", "#", line)
