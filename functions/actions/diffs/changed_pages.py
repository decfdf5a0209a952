"""Finds the pages of a stored file that look different from those of its earlier version."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from functions.actions.diffs.inspector import ReadFile
from functions.actions.diffs.stored_files import StoredFile
from functions.documents.formats import has_pages
from functions.execution.host.rendering import Converter, Pages
from functions.execution.protocol.conversion import PageDigests
from ontology.errors import OntologyError, TimedOut


@dataclass(frozen=True)
class ChangedPages:
    """The pages of a file that are new or look different."""

    pages: Pages
    """All the pages of the new version."""
    numbers: Sequence[int]
    count: int
    earlier_count: int | None
    """How many pages the earlier version has, or None if there is none that can be drawn."""


def changed_pages(file: StoredFile, read: ReadFile, converter: Converter) -> ChangedPages:
    """Return the pages that differ. Without an earlier version, that is all of them."""
    pages = converter.pages_of(read(file.new), file.new.file.filename)
    before = _earlier_digests(file, read, converter)
    if before is None:
        count = pages.count()
        return ChangedPages(pages, range(1, count + 1), count, None)
    after = pages.digests()
    return ChangedPages(pages, _unmatched(before, after), len(after), len(before))


def _earlier_digests(
    file: StoredFile, read: ReadFile, converter: Converter
) -> list[PageDigests] | None:
    old = file.derived_from or file.old
    if old is None or not has_pages(old.file.filename):
        return None
    try:
        return converter.pages_of(read(old), old.file.filename).digests()
    except TimedOut:
        raise
    except OntologyError:  # It is damaged, or the user may not read it.
        return None


def _unmatched(before: list[PageDigests], after: list[PageDigests]) -> list[int]:
    """Return the numbers of the new pages that no old page looks like, but for its number."""
    unused = defaultdict(list)
    for number, page in enumerate(before, 1):
        unused[page.unnumbered].append(number)
    changed = []
    for number, page in enumerate(after, 1):
        alike = unused[page.unnumbered]
        old = alike.pop(0) if alike else None
        # If no number has shifted, nothing explains a difference in the line that has one.
        is_unshifted = old == number and len(before) == len(after)
        if old is None or (is_unshifted and before[old - 1].exact != page.exact):
            changed.append(number)
    return changed
