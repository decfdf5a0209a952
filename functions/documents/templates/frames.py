"""Fills the tags that a sheet has outside its cells: in links, and in its header and footer."""

import re
from collections.abc import Callable, Iterator
from copy import copy

from functions.documents.editing.copying import Listing
from functions.documents.errors import CannotEdit
from functions.documents.labels.links import as_target
from functions.documents.labels.printed_headers import LONGEST_HEADER, for_header
from functions.documents.opc.xml import Element, parent_of, remove
from functions.documents.templates.attributes import tagged_targets
from functions.documents.templates.jinja import Context, render
from functions.documents.templates.tags import WHOLE_TAG, Tag, tags_in
from functions.documents.workbook.areas import address_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.strings import escaped

_LINK_TEXTS = ("location", "display", "tooltip")
_SIZE_BEFORE_TAG = re.compile(r"&\d+(?=\{[{%])")
"""A font size in a header, which would take in the digits of a value right after it."""


class Frame:
    """One sheet of a template, without its rows. Call `repeat_links` if need be, then `fill`."""

    def __init__(self, book: Book, sheet: str) -> None:
        self._package, self._sheet, self._grid = book.package, sheet, book.grid(sheet)
        self._id = book.package.relationship_attribute("id")
        self._targets = tagged_targets(book.package, self._grid.part)
        self._links = self._grid.frame.findall("{*}hyperlinks/{*}hyperlink")
        self._contexts: dict[Element, Context] = {}
        self._is_edited = False

    def repeat_links(self, row: int, contexts: list[Context]) -> None:
        """Replace each link in a row by a copy for each of the rows that are made from it."""
        for link in self._links:
            area, listing = self._grid.area(link.get("ref")), parent_of(link)
            if area.top == area.bottom == row:
                for number, context in enumerate(contexts, row):
                    link.addprevious(own := copy(link))
                    own.set("ref", str(area._replace(top=number, bottom=number)))
                    self._contexts[own] = context
                remove(link if len(listing) > 1 else listing)
                self._is_edited = True

    def fill(self, context: Context) -> None:
        """Fill the tags, and save the sheet if it has changed."""
        frame = self._grid.frame
        self._fill_links(frame.findall("{*}hyperlinks/{*}hyperlink"), context)
        for each in frame.iterfind("{*}headerFooter/{*}*"):
            if each.text and WHOLE_TAG.search(each.text):
                each.text, self._is_edited = self._filled_header(each.text, context), True
        if self._is_edited:
            self._grid.edit_frame()
            self._grid.save()

    def unfilled(self) -> Iterator[str]:
        """Yield the places that have a tag which is not filled."""
        if WHOLE_TAG.search(self._sheet):
            yield f"the name of the sheet {self._sheet}"
        for rule in self._grid.frame.iter("{*}dataValidation"):
            if any(map(WHOLE_TAG.search, [*rule.values(), *rule.itertext()])):
                yield f"a validation of {self._sheet}"

    def _fill_links(self, links: list[Element], context: Context) -> None:
        listing = Listing(self._package, self._grid.part) if self._targets else None
        unused = {each.get(self._id, "") for each in self._links} - {""}
        for link in links:
            own, area = self._contexts.get(link, context), link.get("ref")
            for name in _LINK_TEXTS:
                if WHOLE_TAG.search(text := link.get(name, "")):
                    link.set(name, _filled(text, own, self._place_of(area), escaped))
                    self._is_edited = True
            if listing and (target := self._targets.get(id := link.get(self._id, ""))):
                address = as_target(_filled(target, own, self._place_of(area)))
                link.set(self._id, listing.add_like(id, address))
                self._is_edited = True
            unused.discard(link.get(self._id, ""))
        if unused:
            self._package.unrelate(self._grid.part, unused)

    def _place_of(self, name: str | None) -> str:
        area = self._grid.area(name)
        return f"the link at {address_of(self._sheet, area.top, area.left)}"

    def _filled_header(self, text: str, context: Context) -> str:
        place = f"the printed header or footer of {self._sheet}"
        filled = _filled(_SIZE_BEFORE_TAG.sub(r"\g<0> ", text), context, place, for_header)
        if len(filled) > LONGEST_HEADER:
            raise CannotEdit(
                f"Once filled, {place} has {len(filled):,} characters, and Excel allows "
                f"{LONGEST_HEADER}. Shorten the value, as in {{{{ name|truncate(60) }}}}."
            )
        return filled


def _filled(text: str, context: Context, place: str, encode: Callable[[str], str] = str) -> str:
    pieces: list[str | Tag] = []
    position = 0
    for start, end, tag in tags_in(text, place):
        pieces += [text[position:start], tag]
        position = end
    return render([*pieces, text[position:]], context, encode)
