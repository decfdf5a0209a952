"""The part of `replace` for alternative texts, charts' labels, printed headers and links."""

import re
from collections.abc import Iterator
from copy import deepcopy
from functools import partial

from functions.documents.labels.catalogue import Labels
from functions.documents.labels.label import Label
from functions.documents.opc.package import Package
from functions.documents.paragraphs.editor import listed_places
from functions.documents.rewriting.replacements import Found
from functions.documents.rewriting.replacer import Replacer
from functions.documents.workbook.strings import text_of

_LIKE_AN_ADDRESS = re.compile(r"[/@\\=]|[^\W\d]\.\w|\w\.[^\W\d]|^\w+:")
_WHY_NOT_IN_LINK = (
    "It is in the address that a link leads to, which might then lead nowhere. To change that "
    "too, replace more of the address, as in 'example.com', or give it to set_text."
)
_WHY_NOT_TRACKED = (
    "Word tracks no change to alternative text, a chart or a link's address. Change it with "
    "set_text, or with track=False."
)


class LabelReplacing:
    """Call it after all else is replaced, since a link changes for words that are nowhere else."""

    def __init__(self, package: Package, replacer: Replacer, track: bool) -> None:
        self._labels, self._replacer, self._track = package.view(Labels), replacer, track
        self._new_links: list[str] = []
        self.has_changed = False

    def apply(self) -> Iterator[str]:
        """Replace the matches, and yield notes."""
        is_near = self._replacer.replacements.is_near
        near = [x for x in self._labels.all if (text := text_of(x.string)) and is_near(text)]
        for label in (each for each in near if not each.is_link):
            text = text_of(label.string)
            self._replace(label, self._replacer.found_in(text, partial(self._address, label)))
        links = [(x, self._matches_in_link(x)) for x in near if x.is_link]
        for label, matches in links:
            self._replace(label, matches)
        yield from self._labels.finish()
        if places := listed_places(self._new_links):
            yield f"Links now lead elsewhere, so see that they work: {places}."

    def _matches_in_link(self, link: Label) -> list[Found]:
        """Return the matches that are meant for an address. A year or a name in one is not."""
        meant = []
        for found in self._replacer.replacements.found_in(text_of(link.string)):
            if not found.match[0]:
                continue
            is_nowhere_else = not self._replacer.counts[found.replacement]
            if is_nowhere_else or link.is_spelled_out or _LIKE_AN_ADDRESS.search(found.match[0]):
                meant.append(found)
            else:
                self._replacer.leave(found, self._address(link), _WHY_NOT_IN_LINK)
        return meant

    def _replace(self, label: Label, matches: list[Found]) -> None:
        place = partial(self._address, label)
        if self._track:
            for found in matches:
                self._replacer.leave(found, place(), _WHY_NOT_TRACKED)
        elif self._replacer.apply(string := deepcopy(label.string), place, matches=matches):
            if label.is_link:
                self._new_links.append(f"{place()} to {text_of(string)!r}")
            self._labels.store(label, string)
            self.has_changed = True

    def _address(self, label: Label) -> str:
        return self._labels.addresses[label]
