"""Keeps a deck's list of slides and its sections in step. Slides are numbered from 1."""

from collections.abc import Collection, Iterator
from itertools import islice

from functions.documents.addresses import address_of_part
from functions.documents.editing.arguments import is_whole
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
    if is_whole(number) and 1 <= number <= count:
        return int(number)
    known = f"They are 1 to {count}" if count else "The deck has none"
    raise InvalidValue(f"There is no slide {brief(number)}{where}. {known}.")


def unused_slide_ids(taken: Collection[str]) -> Iterator[int]:
    """Yield the ids after the highest, as PowerPoint does, and then the gaps below it."""
    highest = max((int(each) for each in taken if each.isdecimal()), default=0)
    yield from range(max(highest + 1, _FIRST_SLIDE_ID), _LAST_SLIDE_ID + 1)
    yield from unused_numbers(taken, _FIRST_SLIDE_ID)


class Deck:
    """Edits a deck's list of slides, and its sections with it.

    As a `Package.view`, it lets a chain of edits add slides without reading the list each time.
    """

    def __init__(self, package: Package) -> None:
        if package.kind != "deck":
            raise CannotEdit(f"{package.label} is a {package.kind}, which has no slides.")
        self._package = package
        self._root = package.xml(package.main)
        self._entries = slide_entries(self._root)
        self._parts = package.targets_of(package.main, self._entries)
        self._ids = unused_slide_ids([each.get("id", "") for each in self._root.iter("{*}sldId")])

    def nearest_to(self, number: int) -> list[str]:
        """Return the slides before a new one of this number, from the last, and then the rest."""
        before, after = self._parts[: number - 1], self._parts[number - 1 :]
        return list(filter(None, [*reversed(before), *after]))

    def new_number(self, to: int | None) -> int:
        """Return the number that a new slide will have: `to`, or else the last."""
        count = len(self._entries) + 1
        return count if to is None else checked_number(to, count, " once one is added")

    def insert(self, parts: list[str], number: int) -> None:
        """List new slides from `number` on, in the section of the slide before them."""
        if not parts:
            return
        package = self._package
        listed = ensure_in_order(package.changed(package.main), "sldIdLst", PRESENTATION_ORDER)
        ids, index = [str(each) for each in islice(self._ids, len(parts))], number - 1
        previous = self._entries[index - 1] if index else None
        entries = _list_after(previous, listed, ids)
        links = package.relate_all(package.main, "slide", parts)
        for entry, link in zip(entries, links, strict=True):
            entry.set(package.relationship_attribute("id"), link)
        self._entries[index:index], self._parts[index:index] = entries, parts
        self._add_to_section(previous, ids)

    def copy(self, number: int, times: int = 1) -> None:
        """Put copies of a slide after it."""
        original = self._part_of(number)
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
        self._entries.insert(to - 1, self._entries.pop(number - 1))
        self._parts.insert(to - 1, self._parts.pop(number - 1))

    def delete(self, number: int) -> None:
        """Remove a slide, and each mention of it that would keep its part in the file."""
        package, entry = self._package, self._entry(number)
        slide = self._part_of(number)
        for each in list(self._in_sections(entry)):
            remove(each)
        own = package.related(slide, "notesSlide", "comments", "diagramData", "diagramDrawing")
        for owner in (*self._mentioning(slide, {package.main, *own}), package.main):
            self._remove_mentions(owner, slide, number)
        if slide in package:  # Another slide shares its notes, which lead back to it.
            for owner in self._mentioning(slide, set()):
                self._remove_mentions(owner, slide, number)
        del self._entries[number - 1], self._parts[number - 1]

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
        return self._entries[checked_number(number, len(self._entries)) - 1]

    def _part_of(self, number: int) -> str:
        part = self._parts[checked_number(number, len(self._parts)) - 1]
        if part is None:
            raise self._package.damaged("one of the slides that it lists is missing")
        return part

    def _section_lists(self) -> list[Element]:
        return self._root.findall("{*}extLst/{*}ext/{*}sectionLst/{*}section/{*}sldIdLst")

    def _in_sections(self, entry: Element) -> Iterator[Element]:
        """Yield the sections' entries for a slide. The search starts from the end."""
        listed = (each for section in reversed(self._section_lists()) for each in reversed(section))
        return (each for each in listed if each.get("id") == entry.get("id"))

    def _add_to_section(self, previous: Element | None, ids: list[str]) -> None:
        """List new slides in the section of the slide before them, or else in the first."""
        if previous is None:
            for first in self._section_lists()[:1]:
                _list_after(None, first, ids)
        elif (anchor := next(self._in_sections(previous), None)) is not None:
            _list_after(anchor, parent_of(anchor), ids)

    def _forget_comments(self, part: str) -> None:
        if b"commentRel" in self._package.read(part):
            for mention in self._package.changed(part).findall(".//{*}ext/{*}commentRel"):
                remove(parent_of(mention))


def _list_after(previous: Element | None, listed: Element, ids: list[str]) -> list[Element]:
    """Put an entry for each of these ids in a list of slides, after another or else first."""
    entries = [listed.makeelement(qualified(listed, "sldId"), id=id) for id in ids]
    for entry in reversed(entries):
        if previous is None:
            listed.insert(0, entry)
        else:
            previous.addnext(entry)
    return entries
