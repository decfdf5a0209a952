"""Compares the text of two PDFs, page by page."""

from collections.abc import Iterator
from itertools import groupby

from functions.documents.compare.alignment import align, text_similarity
from functions.documents.compare.changes import Difference
from functions.documents.pdf.reading import Page


def page_changes(before: list[Page], after: list[Page]) -> Iterator[Difference]:
    """Yield the pages that were inserted, deleted, moved or rotated, and the text that changed."""
    pairs = align(
        before,
        after,
        [lambda page: page.text, _text_without_digits],
        lambda old, new: text_similarity(old.text, new.text),
    )
    for old, new, is_moved in pairs:
        if old and new:
            if is_moved:
                phrase = f"page {old.number} moved to {new.number}"
                yield Difference(new.address, "structure", None, phrase)
            if old.rotation != new.rotation:
                was, now = (f"rotation {each.rotation}°" for each in (old, new))
                yield Difference(new.address, "format", was, now)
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
