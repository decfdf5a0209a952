"""`insert_paragraphs` and `insert_document`, which add content beside an address."""

import re
from collections.abc import Iterable, Iterator, Sequence

from functions.documents.editing.new_paragraphs import NewParagraph, is_blank
from functions.documents.errors import CannotEdit
from functions.documents.files import Edited, File
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, qualified, tag_of
from functions.documents.opening import Edit, open_package
from functions.documents.paragraphs.markup import NOT_IN_XML
from functions.documents.paragraphs.story import SMARTART_COPY
from functions.documents.places import Place, Places
from functions.documents.slides.editing.insertion import insert_in_shape, notes_at, text_body_of
from functions.documents.stories import stories_of
from functions.documents.word.editing.insertion import insert_in_document
from functions.documents.word.editing.removal import blocks_in
from functions.documents.word.joining.differences import has_tracked_changes
from functions.documents.word.joining.importing import import_body
from ontology.errors import InvalidValue, brief, counted

_HOLD_BLOCKS = ("body", "hdr", "ftr", "tc", "txbxContent", "footnote", "endnote", "comment")


def insert_paragraphs(
    file: File,
    texts: str | Sequence[str],
    after: str | None = None,
    before: str | None = None,
    style: str | Sequence[str | None] | None = None,
    track: bool = False,
) -> Edited:
    """Add a paragraph for each text, after or before an address, or else at a document's end.

    They take the neighbour's style and numbering, but text under a heading is body text. `style`
    is a style's name, the address of a paragraph to look like, or in a deck a level such as
    "level 2". A list has one for each text, as in `["Heading 1", None]`.
    """
    new = list(_new_paragraphs(texts, style))
    address = _one_of(after, before)
    edit = Edit(file, track)
    package, is_before = edit.package, before is not None
    places = _places_at(package, address, is_before)
    if not new:
        return edit.result()
    insert = insert_in_document if package.kind == "document" else insert_in_shape
    notes: list[str] = []
    for place in places:
        blocks = _blocks_at(place)
        neighbour = Place(place.story, blocks[0 if is_before else -1])
        is_end = neighbour.element is not place.element
        package.changed(place.story.part)
        said = insert(neighbour, new, before=is_before, at_end=is_end)
        if not place.is_copy:
            notes += said
            if not is_before and place.element is not place.story.root and address is not None:
                notes += _notes_on_shared_address(place, blocks)
    return edit.result(notes)


def insert_document(
    file: File,
    source: File,
    after: str | None = None,
    before: str | None = None,
    track: bool = False,
) -> Edited:
    """Add the body of the Word document `source` beside an address, or else on a new last page.

    Its pictures, links, notes and comments come along, and its lists keep their own numbers. At
    the end it keeps its page set-up, headers and look. At an address, or tracked, it takes those
    of `file`.
    """
    address, is_before = _one_of(after, before), before is not None
    other, edit = open_package(source), Edit(file, track)
    _refuse_unless_joinable(edit.package, other, track)
    _ensure_a_paragraph(edit.package)
    place = _places_at(edit.package, address, is_before)[0]
    block = _blocks_at(place)[0 if is_before else -1]
    if place.story.part != edit.package.main or ancestor_of(block, "txbxContent") is not None:
        raise CannotEdit(
            f"A document can go only in the body or in a cell there, not at {place.address}. To "
            "add text there, use insert_paragraphs."
        )
    neighbour = Place(place.story, block)
    notes = import_body(other, neighbour, before=is_before, at_end=address is None, track=track)
    given = file.notes if isinstance(file, Edited) else []
    return edit.result(each for each in notes if each not in given)


def _one_of(after: str | None, before: str | None) -> str | None:
    if after is not None and before is not None:
        raise InvalidValue("Pass after or before, not both.")
    return after if before is None else before


def _ensure_a_paragraph(package: Package) -> None:
    """Give a neighbour to what goes in a body that has nothing, as python-docx makes one."""
    for body in package.changed(package.main).iterfind("{*}body"):
        if next(blocks_in(body), None) is None:
            body.insert(0, body.makeelement(qualified(body, "p")))
            package.forget_views()


def _refuse_unless_joinable(package: Package, source: Package, track: bool) -> None:
    for each in (package, source):
        if each.kind != "document":
            raise CannotEdit(
                f"{each.label} is a {each.kind}, and insert_document joins Word documents. To "
                "join decks, use copy_slide with source=."
            )
    if package.is_strict != source.is_strict:
        raise CannotEdit(
            "Only one of the two documents is in the Strict form of Open XML, so they cannot be "
            "joined. To bring the text alone, pass text(source) to insert_paragraphs."
        )
    if track and has_tracked_changes(source):
        raise CannotEdit(
            "The source has tracked changes of its own, which cannot be tracked again. Pass "
            "accept(source) or reject(source)."
        )


def _new_paragraphs(texts: object, style: object) -> Iterator[NewParagraph]:
    """Yield a paragraph for each line of each text. A vertical tab is a line break inside one."""
    listed = list(texts) if isinstance(texts, list | tuple | Iterator) else [texts]
    styles = list(style) if isinstance(style, list | tuple) else [style] * len(listed)
    if len(styles) != len(listed):
        raise InvalidValue(
            f"style lists {counted(len(styles), 'style')} for {counted(len(listed), 'text')}. "
            "Give one for each, with None for a text that needs none."
        )
    for text, own in zip(listed, styles, strict=True):
        if not isinstance(text, str):
            raise InvalidValue(f"texts is a str or a list of them, and {brief(text)} is neither.")
        if not isinstance(own, str | None):
            raise InvalidValue(f'A style is a name such as "Heading 1", not {brief(own)}.')
        if bad := NOT_IN_XML.search(text.replace("\v", "")):
            raise InvalidValue(f"{brief(text)} has {bad[0]!r}, which no Office file can hold.")
        lines = [each for each in re.split("[\r\n]", text) if each.strip()] or [""]
        yield from (NewParagraph(each.replace("\v", "\n"), own) for each in lines)


def _places_at(package: Package, address: str | None, is_before: bool) -> list[Place]:
    """Return the place beside which to insert, and its copies. A range gives its near end."""
    if address is None and package.kind != "document":
        raise InvalidValue(
            f"A {package.kind} has no end to add to. Pass after= or before= with the address of a "
            "shape or of a paragraph in one, as `outline` prints it."
        )
    if notes := notes_at(package, address):
        return [notes]
    if address is None:
        body = package.view(stories_of)[0]
        return [Place(body, body.root)]
    places = package.view(Places).around(address)
    end = places[0 if is_before else -1].address
    return [each for each in places if each.address == end]


def _blocks_at(place: Place) -> list[Element]:
    """Return the paragraphs and tables that an address stands for."""
    element, is_word = place.element, place.story.package.kind == "document"
    if tag_of(element) == "document":
        element = next(element.iterfind("{*}body"), element)
    blocks: Iterable[Element] = ()
    if place.address.has("chart", "SmartArt", SMARTART_COPY):
        blocks = ()
    elif tag_of(element) == "p" or (is_word and tag_of(element) == "tbl"):
        blocks = [element]
    elif is_word and tag_of(element) in _HOLD_BLOCKS:
        blocks = blocks_in(element)
    elif (body := text_body_of(element)) is not None:
        blocks = body.iterfind("{*}p")
    if found := list(blocks):
        return found
    raise CannotEdit(f"Paragraphs cannot be added at {place.address}. {_advice(place)}")


def _advice(place: Place) -> str:
    if tag_of(place.element) == "tr":
        return "To add a row, use insert_rows. To add to a cell, give the cell's address."
    if tag_of(place.element) == "sld":
        return "To add a slide, use add_slide. To add to a shape, give the shape's address."
    return "Give the address of a paragraph, a cell or a shape with text, as `outline` prints it."


def _notes_on_shared_address(place: Place, blocks: list[Element]) -> Iterator[str]:
    if sum(not is_blank(each) for each in blocks) > 1:
        yield (
            f"The new text is at the end of {place.address}. To put it after the first paragraph "
            f"there, pass after={f'{place.address}, paragraph 1'!r}."
        )
