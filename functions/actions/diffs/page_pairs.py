"""Has two versions of a file printed, and their pages paired. The host only passes bytes."""

import hashlib
from dataclasses import dataclass

from functions.actions.diffs.inspector import Inspector
from functions.documents.pages.pairs import PagePairs
from functions.execution.host.rendering import Converter, Pages
from functions.execution.protocol.views import PagesRequest
from functions.execution.sandbox.backend import SandboxBackend
from functions.recent import Recent
from ontology.media import Media

_DRAWN_TOGETHER = 8
_LARGEST_PICTURE = 16 * 2**20

_latest: Recent[PagePairs] = Recent(32)


@dataclass(frozen=True)
class PrintedFile:
    """A file with its pages.

    Each request gets a converter of its own, since only a converter's first answer is cached.
    """

    media: Media
    data: bytes
    sandbox: SandboxBackend

    def pdf(self) -> bytes:
        with Converter(self.sandbox) as converter:
            return converter.pages_of(self.data, self.media.file.filename).pdf

    def count(self) -> int:
        with Converter(self.sandbox) as converter:
            return self._pages(converter).count()

    def picture(self, number: int) -> bytes | None:
        """Return a PNG of a page, or None if there is none. Its neighbours are drawn and cached."""
        if number < 1:
            return None
        first = number - (number - 1) % _DRAWN_TOGETHER
        with Converter(self.sandbox) as converter:
            numbers = [*range(first, first + _DRAWN_TOGETHER)]
            pictures = self._pages(converter).draw(numbers, _LARGEST_PICTURE)
        return dict(enumerate(pictures, first)).get(number)

    def _pages(self, converter: Converter) -> Pages:
        return converter.pages_of(self.pdf(), "printed.pdf")


def paired_pages(old: PrintedFile, new: PrintedFile, inspector: Inspector) -> PagePairs:
    """Return the pairs of two versions' pages. The latest answers are kept, by content."""
    printed = old.pdf(), new.pdf()
    key = tuple(hashlib.sha256(each).digest() for each in (old.data, new.data, *printed))
    if (pairs := _latest.get(key)) is None:
        contents = {each.media.rid: each.data for each in (old, new)}
        request = PagesRequest(old.media.rid, new.media.rid, printed)
        pairs = inspector.page_pairs(request, lambda media: contents[media.rid])
        _latest.add(key, pairs)
    return pairs
