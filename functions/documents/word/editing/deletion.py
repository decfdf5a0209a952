"""Works out what has to go from a Word document for the thing at an address to be deleted."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from functions.documents.errors import CannotEdit
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, parent_of, tag_of, word_attribute
from functions.documents.paragraphs.editor import listed_places
from functions.documents.paragraphs.locating import heading_bookmark_of, is_separator
from functions.documents.paragraphs.paragraph import text_of
from functions.documents.places import Place
from functions.documents.stories import stories_of
from functions.documents.word.editing.removal import blocks_in, holder_of
from functions.documents.word.reading.clauses import blocks_under, typed_number

_NOTES = ("footnote", "endnote")
_GROUPS = ("wgp", "grpSp", "wpc", "group")


def elements_for(place: Place) -> list[Element]:
    """Return the elements that make up the thing at an address, within its own story."""
    refuse_if_separator(place)
    element = place.element
    match tag_of(element):
        case "document":
            return [block for body in element.iterfind("{*}body") for block in blocks_in(body)]
        case "tc" | "hdr" | "ftr":
            return list(blocks_in(element))
        case "footnotes" | "endnotes" | "comments":
            return [each for each in element if not is_separator(each)]
        case "txbxContent" | "imagedata":
            return _drawing_of(ancestor_of(element, "wsp", "shape", "rect", "roundrect", "oval"))
        case "pic":
            return _drawing_of(element)
    return [element]


def refuse_if_separator(place: Place) -> None:
    """Refuse to edit the line above the notes, which Word stores as a note."""
    notes = (place.element, *place.element.iterancestors())
    if any(tag_of(each) in _NOTES and is_separator(each) for each in notes):
        raise CannotEdit(
            f"{place.address} is the line above the notes, which Word needs. For the notes' "
            f"addresses, see outline(file, {str(place.story.address)!r})."
        )


def tables_among(ranges: list[list[Place]]) -> Iterator[Place]:
    """Yield the tables that lie between the paragraphs of each range."""
    next_blocks = cache(lambda holder: dict(pairwise(blocks_in(holder))))
    for places in ranges:
        paragraphs = {each.element: each.story for each in places if tag_of(each.element) == "p"}
        for paragraph, story in paragraphs.items():
            following, tables = next_blocks(holder_of(paragraph)), []
            block = following.get(paragraph)
            while block is not None and tag_of(block) == "tbl":
                tables.append(Place(story, block))
                block = following.get(block)
            if block in paragraphs:
                yield from tables


def anchors_of(package: Package, going: list[Place]) -> list[Place]:
    """Return the marks in the text that refer to the footnotes and endnotes that go."""
    notes = {
        (f"{tag_of(element)}Reference", word_attribute(element, "id"))
        for _, element in going
        if tag_of(element) in _NOTES
    }
    return [
        Place(story, mark)
        for story in (package.view(stories_of) if notes else ())
        for mark in story.root.iter(*(f"{{*}}{name}Reference" for name in _NOTES))
        if (tag_of(mark), word_attribute(mark, "id")) in notes
    ]


def notes_on(going: list[Place]) -> Iterator[str]:
    """Yield notes on what deleting these does that the caller may not expect."""
    paragraphs = [each for each in going if tag_of(each.element) == "p" and not each.is_copy]
    clauses = [each for each in paragraphs if not heading_bookmark_of(each.element)]
    if typed := [str(x.address) for x in clauses if typed_number(text_of(x.element))]:
        yield (
            f"The number of {listed_places(typed)} was typed by hand, so later clauses keep "
            "theirs. Change those, and references to them, with set_text."
        )
    yield from _notes_on_parts_of_clauses(paragraphs, {each.element for each in going})
    if floating := [str(x.address) for x in paragraphs if x.element.findall(".//{*}anchor")]:
        yield (
            f"A floating picture or text box was anchored in {listed_places(floating)}, and went "
            "with it. To keep that, empty the paragraph with set_text instead."
        )


def _notes_on_parts_of_clauses(paragraphs: list[Place], going: set[Element]) -> Iterator[str]:
    """Yield a note if a heading or a list's item goes, and some of what is under it stays."""
    for story, paragraph in paragraphs:
        under = blocks_under(story.package, paragraph, paragraph.itersiblings("{*}p", "{*}tbl"))
        if text_of(paragraph).strip() and (left := [x for x in under if x not in going]):
            first, last = (story.address_of(each) for each in (left[0], left[-1]))
            span = str(first) if first == last else f"from {first} to {last}"
            yield (
                f"What was under {story.address_of(paragraph)} ({span}) stays, and is now part of "
                "the clause above. To delete the whole clause, pass those addresses too."
            )
            return


def _drawing_of(shape: Element | None) -> list[Element]:
    """Return the whole drawing that a shape is, or only the shape if it is one of a group."""
    if shape is None:
        raise CannotEdit("This kind of shape cannot be deleted alone. Delete its paragraph.")
    if tag_of(parent_of(shape)) not in _GROUPS:
        drawing = ancestor_of(shape, "drawing", "pict", "object")
        return [shape if drawing is None else drawing]
    # The group's copy for older programs would go on showing a picture.
    choice = ancestor_of(shape, "Choice") if tag_of(shape) == "pic" else None
    return [shape, *(() if choice is None else choice.itersiblings("{*}Fallback"))]
