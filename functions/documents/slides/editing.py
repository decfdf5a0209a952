"""Copies, moves and deletes slides. They are numbered from 1."""

from copy import deepcopy

from functions.documents.errors import CannotEdit
from functions.documents.files import Edited, File
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element
from functions.documents.opening import Edit
from functions.documents.slides.deck import slide_entries, slides_of
from ontology.errors import InvalidValue, brief

# A copy shares these with its original. It gets its own of all else, such as a chart's workbook.
_SHARED = {"slideLayout", "slide", "notesMaster", "image", "media", "video", "audio", "hdphoto"}


def copy_slide(file: File, number: int, to: int | None = None) -> Edited:
    """The copy becomes slide `to`, by default the next. Comments are not copied."""
    edit = Edit(file)
    deck = Deck(edit.package)
    deck.copy(number)
    if to is not None:
        deck.move(number + 1, to)
    return edit.result()


def move_slide(file: File, number: int, to: int) -> Edited:
    """Move slide `number`, so that it becomes slide `to`."""
    edit = Edit(file)
    deck = Deck(edit.package)
    deck.move(number, to)
    return edit.result()


def delete_slide(file: File, number: int) -> Edited:
    """Delete slide `number`."""
    edit = Edit(file)
    deck = Deck(edit.package)
    deck.delete(number)
    return edit.result()


class Deck:
    def __init__(self, package: Package) -> None:
        if package.kind != "deck":
            raise CannotEdit(f"{package.label} is a {package.kind}, which has no slides.")
        self.package = package

    def copy(self, number: int) -> None:
        package, entry = self.package, self._entry(number)
        part = self._copied(slides_of(package)[number - 1], {})
        new_id = str(max(int(each.get("id")) for each in entry.getparent()) + 1)
        for twin in self._in_sections(entry):
            twin.addnext(twin.makeelement(twin.tag, id=new_id))
        entry.addnext(copy := deepcopy(entry))
        copy.set("id", new_id)
        copy.set(self._rid, package.relate(package.main, "slide", part))

    def move(self, number: int, to: int) -> None:
        entry, target = self._entry(number), self._entry(to)
        pairs = zip(self._in_sections(entry), self._in_sections(target), strict=False)
        for moved, anchor in [(entry, target), *pairs] if number != to else ():
            (anchor.addnext if to > number else anchor.addprevious)(moved)

    def delete(self, number: int) -> None:
        package, entry = self.package, self._entry(number)
        slides = slides_of(package)
        for other, part in enumerate(slides, 1):
            if other != number and slides[number - 1] in package.related(part, "slide"):
                raise CannotEdit(f"Slide {other} links to slide {number}. Remove that link first.")
        shows = package.xml(package.main).iterfind("{*}custShowLst//{*}sld")
        shown = [each for each in shows if each.get(self._rid) == entry.get(self._rid)]
        for each in (*self._in_sections(entry), *shown, entry):
            each.getparent().remove(each)
        package.unrelate(package.main, [entry.get(self._rid)])

    @property
    def _rid(self) -> str:
        return self.package.relationship_attribute("id")

    def _entry(self, number: object) -> Element:
        entries = slide_entries(self.package.changed(self.package.main))
        if type(number) is not int or not 1 <= number <= len(entries):
            raise InvalidValue(f"There is no slide {brief(number)}. They are 1 to {len(entries)}.")
        return entries[number - 1]

    def _in_sections(self, entry: Element) -> list[Element]:
        listed = self.package.xml(self.package.main).iterfind(".//{*}section//{*}sldId")
        return [each for each in listed if each.get("id") == entry.get("id")]

    def _copied(self, part: str, copies: dict[str, str]) -> str:
        package = self.package
        copies[part] = copy = package.add(part, package.read(part))
        targets: dict[str, str | None] = {}
        for each in [x for x in package.relationships(part) if not x.is_external]:
            if each.type == "comments" or each.target not in package:
                targets[each.id] = None
            elif each.target in copies:  # Notes point back at their slide.
                targets[each.id] = copies[each.target]
            elif each.type not in _SHARED:
                targets[each.id] = self._copied(each.target, copies)
        package.copy_relationships(part, copy, targets)
        if copy.endswith(".xml") and b"commentRel" in package.read(copy):
            for mark in package.changed(copy).findall(".//{*}commentRel"):
                mark.getparent().getparent().remove(mark.getparent())
        return copy
