"""Keeps a deck's list of slides and its sections in step. Slides are numbered from 1."""

from collections.abc import Iterator
from itertools import islice
from numbers import Integral

from functions.documents.addresses import address_of_part
from functions.documents.editing.copying import copy_part, relationship_attributes
from functions.documents.editing.identifiers import unused_numbers
from functions.documents.errors import CannotEdit
from functions.documents.opc.package import Package
from functions.documents.opc.xml import (
    Element,
    ensure_in_order,
    parent_of,
    qualified,
    remove,
    tag_of,
)
from functions.documents.paragraphs.story import Story
from functions.documents.slides.deck import PRESENTATION_ORDER, slide_entries
from functions.documents.stories import part_addresses
from ontology.errors import InvalidValue, brief

_FIRST_SLIDE_ID, _LAST_SLIDE_ID = 256, 2**31 - 1


def checked_number(number: object, count: int, where: str = "") -> int:
    """Return the number of one of `count` slides, or raise `InvalidValue`."""
    if isinstance(number, Integral) and not isinstance(number, bool) and 1 <= int(number) <= count:
        return int(number)
    known = f"They are 1 to {count}" if count else "The deck has none"
    raise InvalidValue(f"There is no slide {brief(number)}{where}. {known}.")


class Deck:
    """Edits a deck's list of slides, and its sections with it."""

    def __init__(self, package: Package) -> None:
        if package.kind != "deck":
            raise CannotEdit(f"{package.label} is a {package.kind}, which has no slides.")
        self._package = package
        self._root = package.xml(package.main)

    def new_number(self, to: int | None) -> int:
        """Return the number that a new slide will have: `to`, or else the last."""
        count = len(slide_entries(self._root)) + 1
        return count if to is None else checked_number(to, count, " once one is added")

    def insert(self, parts: list[str], number: int) -> None:
        """List new slides from `number` on, in the section of the slide before them."""
        if not parts:
            return
        package = self._package
        listed = ensure_in_order(package.changed(package.main), "sldIdLst", PRESENTATION_ORDER)
        ids = [str(each) for each in islice(self._unused_ids(), len(parts))]
        index = number - 1
        if (section := self._place_in_section(listed, index)) is not None:
            _list_at(*section, ids)
        links = package.relate_all(package.main, "slide", parts)
        for entry, link in zip(_list_at(listed, index, ids), links, strict=True):
            entry.set(package.relationship_attribute("id"), link)

    def copy(self, number: int, times: int = 1) -> None:
        """Put copies of a slide after it."""
        original = self._part_of(self._entry(number))
        parts = [copy_part(self._package, original) for _ in range(times)]
        for part in parts:
            self._forget_comments(part)
        self.insert(parts, number + 1)

    def move(self, number: int, to: int) -> None:
        """Move a slide to the place of another, and into that one's section."""
        entry, target = self._entry(number), self._entry(to)
        if entry is target:
            return
        self._package.changed(self._package.main)
        in_sections = zip(self._in_sections(entry), self._in_sections(target), strict=False)
        for moved, anchor in [(entry, target), *in_sections]:
            if to > number:
                anchor.addnext(moved)
            else:
                anchor.addprevious(moved)

    def delete(self, number: int) -> None:
        """Remove a slide, and each mention of it that would keep its part in the file."""
        package, entry = self._package, self._entry(number)
        slide = self._part_of(entry)
        for each in self._in_sections(entry):
            remove(each)
        own = package.related(slide, "notesSlide", "comments", "diagramData", "diagramDrawing")
        for owner in (*self._mentioning(slide, {package.main, *own}), package.main):
            self._remove_mentions(owner, slide, number)
        if slide in package:  # Another slide shares its notes, which lead back to it.
            for owner in self._mentioning(slide, set()):
                self._remove_mentions(owner, slide, number)

    def _mentioning(self, slide: str, ignored: set[str]) -> list[str]:
        """Return the other parts that have a relationship to a slide."""
        package = self._package
        names = set(package.names) - {slide, *ignored}
        found = {x for x in names for each in package.relationships(x) if each.target == slide}
        return sorted(found & package.reachable_from()) if found else []

    def _remove_mentions(self, owner: str, slide: str, number: int) -> None:
        """Take a slide out of a part's lists, such as a custom show or the outline view."""
        package = self._package
        ids = {each.id for each in package.relationships(owner) if each.target == slide}
        uses = relationship_attributes(package, package.xml(owner).iter("{*}*"))
        for element in [element for element, name in uses if element.get(name) in ids]:
            if tag_of(element) not in ("sld", "sldId"):
                raise self._linked(owner, element, number)
            package.changed(owner)
            remove(element)
        package.unrelate(owner, ids)

    def _linked(self, owner: str, link: Element, number: int) -> CannotEdit:
        address = part_addresses(self._package).get(owner) or address_of_part(owner)
        place = Story(self._package, owner, address).address_of(link)
        return CannotEdit(
            f"Slide {number} cannot be deleted, since {place} links to it. Delete that slide "
            "first, or remove the link with python-pptx: shape.click_action.target_slide = None, "
            "or run.hyperlink.address = None."
        )

    def _entry(self, number: int) -> Element:
        entries = slide_entries(self._root)
        return entries[checked_number(number, len(entries)) - 1]

    def _part_of(self, entry: Element) -> str:
        part = self._package.target_of(self._package.main, entry)
        if part is None:
            raise self._package.damaged("one of the slides that it lists is missing")
        return part

    def _in_sections(self, entry: Element) -> list[Element]:
        listed = self._root.iterfind("{*}extLst//{*}section//{*}sldId")
        return [each for each in listed if each.get("id") == entry.get("id")]

    def _place_in_section(self, slides: Element, index: int) -> tuple[Element, int] | None:
        """Return a section's list, and the index in it, for a new slide at `index` in the deck."""
        if index == 0:
            first = self._root.find("{*}extLst//{*}section/{*}sldIdLst")
            return None if first is None else (first, 0)
        before = self._in_sections(slides[index - 1])
        return next(((parent_of(x), parent_of(x).index(x) + 1) for x in before), None)

    def _unused_ids(self) -> Iterator[int]:
        """Yield the ids after the highest, as PowerPoint does, and then the gaps below it."""
        taken = [each.get("id", "") for each in self._root.iter("{*}sldId")]
        highest = max((int(each) for each in taken if each.isdecimal()), default=0)
        yield from range(max(highest + 1, _FIRST_SLIDE_ID), _LAST_SLIDE_ID + 1)
        yield from unused_numbers(taken, _FIRST_SLIDE_ID)

    def _forget_comments(self, part: str) -> None:
        if b"commentRel" in self._package.read(part):
            for mention in self._package.changed(part).findall(".//{*}ext/{*}commentRel"):
                remove(parent_of(mention))


def _list_at(listed: Element, index: int, ids: list[str]) -> list[Element]:
    """Insert an entry for each of these ids in the deck's list of slides, or in a section's."""
    entries = [listed.makeelement(qualified(listed, "sldId"), id=id) for id in ids]
    listed[index:index] = entries
    return entries
