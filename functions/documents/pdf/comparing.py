"""Compares two PDFs page by page: their text and, where that is the same, how they look."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from functions.documents.addresses import WHOLE_FILE
from functions.documents.compare.alignment import Aligned, align, text_similarity
from functions.documents.compare.changes import Difference
from functions.documents.pdf.appearance import visible_changes
from functions.documents.pdf.page_numbers import listed_pages
from functions.documents.pdf.reading import Page

MOST_PAGES_DRAWN = 50


def pdf_changes(
    before: bytes, after: bytes, old_pages: list[Page], new_pages: list[Page]
) -> list[Difference]:
    """Return what changed on the pages, and then a line that says what was not compared."""
    pairs = align(
        old_pages,
        new_pages,
        [lambda page: page.text, _text_without_digits],
        lambda old, new: text_similarity(old.text, new.text),
    )
    kept = [(old, new) for old, new, _ in pairs if old and new]
    drawn = [(old, new) for old, new in kept if old.text == new.text][:MOST_PAGES_DRAWN]
    changes = list(_page_changes(pairs, visible_changes(before, after, drawn)))
    sentences = [] if changes else ["No change was found on the pages, but the bytes differ."]
    if undrawn := {new.number for _, new in kept} - {new.number for _, new in drawn}:
        sentences.append(
            f"Pictures and layout were not compared on {listed_pages(sorted(undrawn))}: only "
            f"pages with unchanged text are drawn, up to {MOST_PAGES_DRAWN}."
        )
    sentences.append("Fine detail, links, comments, scripts and the like were not compared.")
    return [*changes, Difference(WHOLE_FILE, "other", None, " ".join(sentences))]


def _page_changes(pairs: Iterable[Aligned[Page]], looks: dict[int, str]) -> Iterator[Difference]:
    """Yield the pages that were inserted, deleted, moved or rotated, and what changed on each."""
    for old, new, is_moved in pairs:
        if old and new:
            if is_moved:
                phrase = f"page {old.number} moved to {new.number}"
                yield Difference(new.address, "structure", None, phrase)
            if old.rotation != new.rotation:
                was, now = (f"rotation {each.rotation}°" for each in (old, new))
                yield Difference(new.address, "format", was, now)
            if new.number in looks:
                yield Difference(new.address, "format", None, looks[new.number])
            yield from _text_changes(old, new)
        elif page := old or new:
            verb = "deleted" if old else "inserted"
            content = repr(" ".join(page.lines)) if page.lines else "it has no text"
            yield Difference(page.address, "structure", None, f"page {verb}: {content}")


def _text_without_digits(page: Page) -> str | None:
    """Return a key that a page keeps when only its printed page number changes."""
    return "".join(each for each in page.text if not each.isdigit()) or None


def _text_changes(old: Page, new: Page) -> Iterator[Difference]:
    """Yield one change for each run of lines that differ, since a changed word can rewrap many."""
    pairs = align(old.lines, new.lines, [str], text_similarity, can_move=lambda _line: False)
    for is_same, run in groupby(pairs, lambda pair: pair.old == pair.new):
        if not is_same:
            changed = list(run)
            before = "\n".join(each.old for each in changed if each.old)
            after = "\n".join(each.new for each in changed if each.new)
            yield Difference(new.address, "text", before or None, after or None)
