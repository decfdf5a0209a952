"""Works out which paragraphs an address given to `set_text` means, and their new texts."""

from collections.abc import Container
from typing import NamedTuple

from functions.documents.errors import CannotEdit
from functions.documents.labels.descriptions import ALTERNATIVE_TEXT
from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    append_child,
    is_true,
    parent_of,
    qualified,
    tag_of,
    word_attribute,
)
from functions.documents.paragraphs.locating import PARAGRAPH_TAGS
from functions.documents.paragraphs.paragraph import Paragraph, is_deleted
from functions.documents.paragraphs.table_grid import continues_merge
from functions.documents.places import Place
from functions.documents.rewriting.new_texts import NewText
from ontology.errors import InvalidValue

_NAMED_AS_THEIR_FIRST_PARAGRAPH = (
    *("sp", "tc", "txbxContent", "footnote", "endnote"),
    *("comment", "cm", "threadedComment"),
)
_WHOLE_STORIES = ("hdr", "ftr")
_DRAWING = {
    False: "http://schemas.openxmlformats.org/drawingml/2006/main",
    True: "http://purl.oclc.org/ooxml/drawingml/main",
}


class Target(NamedTuple):
    """The paragraphs at an address."""

    address: str
    paragraphs: list[Paragraph]
    is_whole: bool
    """Whether the address is of something that holds paragraphs, or of a range of them."""
    may_mean_first: bool = False
    """Whether it is also the address that `find` and `diff` print to the first of them."""

    def resolved(
        self, new: NewText, named: Container[Element], marked: bool
    ) -> tuple[list[Paragraph], list[str]]:
        """Return the paragraphs to rewrite, and their new texts. Refuse if two readings are likely.

        `named` has the paragraphs whose own addresses are in the same call. Text that is
        `marked` came from `passages`, where a newline is a line break.
        """
        first, *others = self.paragraphs
        if not isinstance(new, str):
            return self.paragraphs, list(new) or [""]
        if not self.is_whole or (self.may_mean_first and any(x.element in named for x in others)):
            return [first], [new]
        lines = new.replace("\r\n", "\n").split("\n")
        is_one_passage = marked and bool(first.text) and not others
        if self.may_mean_first and (len(lines) == 1 or "\n" in first.text or is_one_passage):
            if any(each.text.strip() for each in others):
                raise InvalidValue(
                    f"{self.address} has {len(self.paragraphs)} paragraphs. To change only the "
                    f'first, use the address "{self.address}, paragraph 1". To replace them all, '
                    'give a list with a text for each new paragraph, as in ["One", "Two"].'
                )
            return [first], [new]
        return self.paragraphs, lines


def target_at(address: str, found: list[Place]) -> Target:
    """Return the paragraphs of what is at an address. Refuse what cannot hold text."""
    places = [each for each in found if not each.is_copy]
    if places and all(each.is_paragraph for each in places):
        paragraphs = [Paragraph(each.element, each.story) for each in places]
        target = Target(address, paragraphs, is_whole=len(places) > 1)
    elif len(places) == 1 and tag_of(places[0].element) in _WHOLE_STORIES:
        target = Target(address, paragraphs_of_place(places[0]), is_whole=True)
    elif len(places) == 1 and tag_of(places[0].element) in _NAMED_AS_THEIR_FIRST_PARAGRAPH:
        target = Target(address, paragraphs_of_place(places[0]), True, may_mean_first=True)
    else:
        target = Target(address, [], is_whole=True)
    if not target.paragraphs:
        raise InvalidValue(f"{address} has no text of its own. {_advice(address, found[0])}")
    for paragraph in target.paragraphs:
        if not paragraph.text and (reason := _why_unseen(paragraph.element)):
            raise CannotEdit(f"Text at {address} would not be seen, since {reason}.")
    return target


def paragraphs_of_place(place: Place) -> list[Paragraph]:
    """Return a shape's or a cell's own paragraphs. A shape that never had text gets one."""
    story, element = place
    if tag_of(element) == "sp" and element.find("{*}txBody") is None and _can_hold_text(place):
        _add_text_body(place)
    own = story.address_of(element).steps
    return [
        Paragraph(each, story)
        for each in element.iter(*PARAGRAPH_TAGS)
        if not story.is_copy(each)
        if (steps := story.address_of(each).steps) == own
        or (steps[:-1] == own and steps[-1].noun == "paragraph")
    ]


def _can_hold_text(shape: Place) -> bool:
    placeholder = shape.element.find("*/*/{*}ph")
    is_for_picture = placeholder is not None and placeholder.get("type") in ("pic", "sldImg")
    return shape.story.package.kind != "document" and not is_for_picture


def _add_text_body(shape: Place) -> None:
    package, element = shape.story.package, shape.element
    package.changed(shape.story.part)
    body = append_child(element, "txBody")
    body.extend(body.makeelement(f"{{{_DRAWING[package.is_strict]}}}{x}") for x in ("bodyPr", "p"))
    element.extend(element.findall(qualified(element, "extLst")))


def _advice(address: str, place: Place) -> str:
    if tag_of(place.element) in ("pic", "imagedata"):
        return f'For its description, use the address "{address}, {ALTERNATIVE_TEXT}".'
    inside = (x for x in place.element.iter(*PARAGRAPH_TAGS) if not place.story.is_copy(x))
    first = next(inside, None)
    example = "" if first is None else f', such as "{place.story.address_of(first)}"'
    return f"Give the address of one paragraph, cell or shape{example}. `passages` lists them."


def _why_unseen(paragraph: Element) -> str | None:
    holder = parent_of(paragraph)
    if is_deleted(paragraph):
        return "a tracked change deletes its row or cell. Use reject to bring that back"
    if tag_of(holder) == "txPr":
        return "it only holds the format of a chart's labels"
    if tag_of(holder) == "t" and parent_of(holder).get("type") not in (None, "node", "asst"):
        return "it is in no box of the SmartArt"
    if word_attribute(holder, "type") not in (None, "normal"):
        return "it is the line above the notes. `passages` gives the addresses of the notes"
    if (cell := ancestor_of(paragraph, "tc")) is not None and _is_merged_away(cell):
        return "the cell is merged into an earlier one. Use the address of that cell"
    return None


def _is_merged_away(cell: Element) -> bool:
    in_word = continues_merge(cell, "vMerge") or continues_merge(cell, "hMerge")
    return in_word or is_true(cell.get("vMerge")) or is_true(cell.get("hMerge"))
