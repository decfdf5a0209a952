"""`add_footnote`, which adds a footnote to the body of a Word document."""

from functions.documents.commenting.anchoring import Extent, extents_in
from functions.documents.editing.notes import Routine
from functions.documents.errors import CannotEdit
from functions.documents.files import Edited, File
from functions.documents.opc.xml import Element, ancestor_of, parent_of, tag_of, word_attribute
from functions.documents.opening import Edit
from functions.documents.paragraphs.markup import NOT_IN_XML
from functions.documents.places import Place, Places
from functions.documents.word.editing.footnotes import write_footnote
from functions.documents.word.editing.insertion import refuse_if_lost
from functions.documents.word.editing.notes import rebuild_notes
from ontology.errors import InvalidValue, brief


def add_footnote(
    file: File, to: str, text: str, on: str | None = None, track: bool = False
) -> Edited:
    """Add a footnote to a paragraph in the body of a Word document, or in a table there.

    Its number goes after the words `on`, which must occur once at the address `to`, or else at the
    end of the paragraph. A newline in `text` starts a new paragraph.
    """
    _check_texts(text, on)
    edit = Edit(file, track)
    package = edit.package
    if package.kind != "document":
        raise CannotEdit(
            f"Only a Word document has footnotes, and {package.label} is a {package.kind}. Write "
            "the remark with set_text or insert_paragraphs."
        )
    places = package.view(Places).around(to)
    for place in places:
        _refuse_outside_the_body(place)
    extent = extents_in(places, on and on.strip(), to)[0]
    place = Place(extent.story, extent.end.paragraph)
    refuse_if_lost(place, before=False)
    note = Routine(f"Added a footnote at {place.address}.")
    lines = [each.strip() for each in text.splitlines() if each.strip()]
    _put_after(extent, write_footnote(package, lines))
    rebuild_notes(package, package.changed(package.main), "footnote", [])
    return edit.result([note])


def _check_texts(text: object, on: object) -> None:
    if not isinstance(text, str) or not text.strip():
        raise InvalidValue(f"A footnote's text must be a non-empty string, not {brief(text)}.")
    if found := NOT_IN_XML.search(text):
        raise InvalidValue(f"A footnote cannot hold the character {found[0]!r}. Remove it.")
    if on is not None and not (isinstance(on, str) and on.strip()):
        raise InvalidValue(f"`on` must be some words of the document, or None, not {brief(on)}.")


def _refuse_outside_the_body(place: Place) -> None:
    story, element = place
    is_in_box = tag_of(element) == "txbxContent" or ancestor_of(element, "txbxContent") is not None
    if story.part != story.package.main or is_in_box:
        raise CannotEdit(
            f"A footnote can go only in the body or in a cell there, not at {place.address}. To "
            "add a remark there, use insert_paragraphs."
        )


def _put_after(extent: Extent, reference: Element) -> None:
    """Put a reference after some words, and outside any link or field that ends with them."""
    extent.mark_end(reference)
    depth = sum(map(_fields_opened, reference.itersiblings(preceding=True)))
    for sibling in list(reference.itersiblings()) if depth > 0 else ():
        if (depth := depth + _fields_opened(sibling)) == 0:
            sibling.addnext(reference)
            break
    while tag_of(holder := parent_of(reference)) != "p":
        if reference.getnext() is not None and tag_of(holder) != "fldSimple":
            break
        (parent_of(holder) if tag_of(holder) == "sdtContent" else holder).addnext(reference)


def _fields_opened(run: Element) -> int:
    types = [word_attribute(each, "fldCharType") for each in run.iterfind("{*}fldChar")]
    return types.count("begin") - types.count("end")
