"""`delete`, which removes paragraphs, tables, pictures, shapes, comments and notes."""

import re
from collections.abc import Iterable, Iterator

from functions.documents.commenting.comment import Comment
from functions.documents.commenting.reviewers import REVIEWERS, former_reviewers, remove_reviewers
from functions.documents.commenting.word_threads import Threads
from functions.documents.editing.new_paragraphs import is_blank
from functions.documents.editing.notes import Routine
from functions.documents.editing.removal import remove_blocks
from functions.documents.errors import CannotEdit
from functions.documents.files import Edited, File
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, parent_of, tag_of
from functions.documents.opening import Edit, open_package
from functions.documents.paragraphs.editor import listed_places
from functions.documents.paragraphs.reader import text_within
from functions.documents.paragraphs.story import SMARTART_COPY
from functions.documents.places import Place, Places
from functions.documents.stories import stories_of
from functions.documents.word.editing import deletion as word
from ontology.errors import InvalidValue, brief

_MOST_QUOTED = 5
_SHAPES = ("sp", "grpSp", "graphicFrame", "cxnSp", "pic")
_FRAMES = ("AlternateContent", "drawing", "pict", "object")
_CONTROLS = ("{*}slicer", "{*}timeslicer", "{*}compatExt")
_ANCHORS = ("twoCellAnchor", "oneCellAnchor", "absoluteAnchor", "relSizeAnchor", "absSizeAnchor")


def delete(
    file: File, addresses: str | Comment | Iterable[str | Comment], track: bool = False
) -> Edited:
    """Delete the paragraphs, tables, pictures, shapes, charts, comments or notes at addresses.

    An address may be a range, such as "paragraph 3 to 9", which takes in the tables among them.
    All mean the file as it was passed in. A cell's address empties the cell. A comment, given by
    its address or as `comments` returns it, goes with its replies. Word's "list of reviewers"
    then loses those who have no comment or revision left, as it does when that address is given.
    """
    if isinstance(addresses, str | bytes) or not isinstance(addresses, Iterable):
        addresses = [addresses]
    typed = [each.text_address if isinstance(each, Comment) else each for each in addresses]
    edit = Edit(file, track)
    package = edit.package
    is_word = package.kind == "document"
    found = [[] if is_word and each == REVIEWERS else _places_at(package, each) for each in typed]
    places = list(dict.fromkeys(place for each in found for place in each))
    notes = [Routine(f"Deleted {_described(typed, found)}."), *_notes_on_shared_addresses(places)]
    going = [each for place in places for each in _elements_for(place)]
    comments = Threads(package).comments if is_word else {}
    if is_word:
        going += word.tables_among(found)
        going += word.anchors_of(package, going)
        notes += word.notes_on(going)
    pages = [each.story.part for each in places if tag_of(each.element) == "notes"]
    notes += remove_blocks(package, going)
    for page in pages:
        _remove_notes_page(package, page)
    # What a tracked deletion takes out of the text comes back, with its comments and revisions.
    if REVIEWERS in typed or (comments and len(Threads(package).comments) < len(comments)):
        is_final = not track or all(each.story.address.has("comments") for each in places)
        remove_reviewers(package, former_reviewers(package if is_final else open_package(file)))
    return edit.result(notes)


def _places_at(package: Package, address: object) -> list[Place]:
    if package.kind == "workbook" and not re.search(r"(?i), (drawing|comments)\b", str(address)):
        raise InvalidValue(
            'In a workbook, delete takes the address of a drawing, such as "Sheet1, drawing, '
            f'chart", and not {brief(address)}. For cells, use set_cells with None, delete_rows, '
            "delete_columns or delete_sheet."
        )
    return package.view(Places).at(address)


def _elements_for(place: Place) -> list[Place]:
    """Return what has to go for the thing at an address to be gone."""
    story, element = place
    _refuse_if_for_another_helper(place)
    if element is story.root and story.address.has("chart", "SmartArt"):
        return list(_frames_of(place))
    if story.package.kind == "document":
        elements = word.elements_for(place)
    else:
        elements = _drawing_elements_for(element)
    return [Place(story, _with_frame(each)) for each in elements]


def _refuse_if_for_another_helper(place: Place) -> None:
    story, element = place
    name, steps = tag_of(element), place.address.steps
    if name == "tr":
        table, number = str(place.address).rsplit(", row ", 1)
        advice = f"Use delete_rows(file, {table!r}, {number})."
    elif name == "sld":
        advice = f"Use delete_slide(file, {str(steps[0]).removeprefix('slide ')})."
    elif name in ("sldLayout", "sldMaster"):
        advice = "Slides depend on it. Give the address of a shape on it."
    elif story.address.has("chart", "SmartArt") and element is not story.root:
        advice = f"Delete all of {story.address}, or change its text with set_text."
    elif story.address.has(SMARTART_COPY):
        advice = "It repeats a SmartArt diagram. Give the address of that."
    elif story.package.kind == "workbook" and list(_with_frame(element).iter(*_CONTROLS)):
        advice = "A slicer or a form control can go only with its sheet, by delete_sheet."
    elif _is_on_a_chart_sheet(place):
        advice = "Its sheet is nothing but this chart. Use delete_sheet."
    elif story.package.kind == "workbook" and story.address.has("comments"):
        advice = "With openpyxl, set the cell's comment to None, and call reapply."
    else:
        return
    raise CannotEdit(f"delete does not remove {place.address}. {advice}")


def _is_on_a_chart_sheet(place: Place) -> bool:
    package = place.story.package
    sheets = package.related(package.main, "chartsheet")
    return any(place.story.part in package.reachable_from(each) for each in sheets)


def _drawing_elements_for(element: Element) -> list[Element]:
    match tag_of(element):
        case "tc":
            return element.findall("{*}txBody/{*}p")
        case "tbl":
            return list(element.iterancestors("{*}graphicFrame"))
        case "wsDr" | "cmLst":
            return list(element)
        case "notes":
            return []  # The whole part goes.
        case "cm" | "text":
            return _with_replies(element if tag_of(element) == "cm" else parent_of(element))
    return [element]


def _with_replies(comment: Element) -> list[Element]:
    """Return a slide's comment, and those that answer it in the older form of comments."""
    key = comment.get("authorId"), comment.get("idx")
    links = parent_of(comment).iter("{*}parentCm")
    answers = [each for each in links if (each.get("authorId"), each.get("idx")) == key]
    return [comment, *(reply for each in answers for reply in each.iterancestors("{*}cm"))]


def _frames_of(place: Place) -> Iterator[Place]:
    """Yield the frame in which a chart or a SmartArt diagram is drawn."""
    package, part = place.story.package, place.story.part
    names = [package.relationship_attribute(each) for each in ("id", "dm")]
    for story in package.view(stories_of):
        if ids := package.relationship_ids(story.part, [part]):
            for each in story.root.iter("{*}chart", "{*}relIds"):
                if any(each.get(name) in ids for name in names):
                    frame = ancestor_of(each, "graphicFrame", "drawing")
                    yield Place(story, _with_frame(each if frame is None else frame))


def _with_frame(element: Element) -> Element:
    """Return a shape, or the anchor or the alternatives that hold nothing but it."""
    if tag_of(element) not in (*_SHAPES, *_ANCHORS, *_FRAMES):
        return element
    holder = parent_of(element)
    if tag_of(holder) in ("Choice", "Fallback") and len(holder) == 1:
        return _with_frame(parent_of(holder))
    return _with_frame(holder) if tag_of(holder) in _ANCHORS else element


def _remove_notes_page(package: Package, page: str) -> None:
    for slide in package.related(page, "slide") if page in package else ():
        package.unrelate(slide, package.relationship_ids(slide, [page]))


def _described(addresses: list[str], found: list[list[Place]]) -> str:
    """Return the addresses, each with the text that it starts with, to show up a mistaken one."""
    described: list[str] = []
    for address, places in zip(addresses, found, strict=True):
        is_quoted = places and len(described) < _MOST_QUOTED
        text = text_within(places[0].element).strip() if is_quoted else ""
        described.append(f"{address} ({brief(text)})" if text else address)
    return listed_places(described) or "nothing"


def _notes_on_shared_addresses(places: list[Place]) -> Iterator[str]:
    """Say so where an address that `find` prints for a first paragraph took the others too."""
    whole = [
        str(each.address)
        for each in places
        if tag_of(each.element) in ("sp", "tc", "txbxContent", "footnote", "endnote")
        if not each.is_copy and sum(not is_blank(x) for x in each.element.iter("{*}p")) > 1
    ]
    if whole:
        yield (
            f"Every paragraph of {listed_places(whole)} was deleted. For the first alone, pass "
            f"{f'{whole[0]}, paragraph 1'!r}."
        )
