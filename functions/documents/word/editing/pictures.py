"""Makes a picture that stands in a line of a Word document, at a size that fits there."""

from collections.abc import Iterator
from functools import cached_property

from functions.documents.drawing.geometry import EMU, TWIP, points
from functions.documents.drawing.images import Image, StoredImages
from functions.documents.drawing.picture_markup import namespaces_of, picture_xml
from functions.documents.editing.identifiers import attribute_values, unused_numbers
from functions.documents.opc.package import Package
from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    parse,
    tag_of,
    whole_number,
    word_attribute,
)
from functions.documents.paragraphs.story import Story
from functions.documents.paragraphs.table_grid import cells_of
from functions.documents.stories import stories_of
from functions.documents.word.reading.styles import child

_LETTER = {"w": 612, "h": 792}
_USUAL_MARGIN, _USUAL_GAP, _USUAL_CELL_MARGIN, _USUAL_INSET = 72, 36, 5.4, 7.2
_LEAST_ROOM = 12
_SHARE_OF_THE_HEIGHT = 0.95
"""A picture as high as the page's text would not fit on it with its paragraph's spacing."""


class InlinePictures:
    """Makes new pictures, with ids that the document did not have before the first."""

    def __init__(self, package: Package) -> None:
        self._package = package

    def drawing(self, story: Story, at: Element, image: Image, width: float | None) -> Element:
        """Return a `w:drawing` for the run `at`. With no `width` in points, it is made to fit."""
        room, height = self._room_at(at)
        width = width or min(image.width, room, height * image.proportions)
        cx, cy = (max(round(each / EMU), 1) for each in (width, width / image.proportions))
        id, uris = next(self._ids), namespaces_of(self._package)
        embed = self._package.view(StoredImages).id_for(image, story.part)
        declared = " ".join(f'xmlns:{x}="{uris[x]}"' for x in ("w", "wp", "a", "pic", "r"))
        return parse(
            f'<w:drawing {declared}><wp:inline distT="0" distB="0" distL="0" distR="0">'
            f'<wp:extent cx="{cx}" cy="{cy}"/><wp:docPr id="{id}" name="Picture {id}"/>'
            '<wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect="1"/></wp:cNvGraphicFramePr>'
            f'<a:graphic><a:graphicData uri="{uris["pic"]}">'
            f"{picture_xml('pic', embed, (0, 0, cx, cy))}"
            "</a:graphicData></a:graphic></wp:inline></w:drawing>".encode()
        )

    def _room_at(self, run: Element) -> tuple[float, float]:
        """Return the width and the height in points that a line at this place can take."""
        paragraph = ancestor_of(run, "p")
        section = self._section_of(run)
        width, height = _column_width(section), _text_length(section, "h", "top", "bottom")
        height *= _SHARE_OF_THE_HEIGHT
        if (holder := ancestor_of(run, "tc", "txbxContent")) is not None:
            own_width, own_height = (_in_cell if tag_of(holder) == "tc" else _in_box)(holder)
            width, height = own_width or width, own_height or height
        indents = child(child(paragraph, "pPr"), "ind")
        width -= _sum_of(indents, "left", "start", "right", "end", "firstLine")
        return max(width, _LEAST_ROOM), max(height, _LEAST_ROOM)

    def _section_of(self, element: Element) -> Element | None:
        """Return the section that an element is in. A header or a note gets the last one."""
        known = (self._sections[x] for x in element.iterancestors("{*}p") if x in self._sections)
        return next(known, next(iter(self._sections.values()), None))

    @cached_property
    def _ids(self) -> Iterator[int]:
        roots = [story.root for story in stories_of(self._package)]
        return unused_numbers([x for root in roots for x in attribute_values(root, "id")])

    @cached_property
    def _sections(self) -> dict[Element, Element | None]:
        """The section of each paragraph of the body, from the last to the first."""
        root = self._package.xml(self._package.main)
        section, sections = root.find("{*}body/{*}sectPr"), {}
        for paragraph in reversed(list(root.iter("{*}p"))):
            own = child(child(paragraph, "pPr"), "sectPr")
            section = sections[paragraph] = section if own is None else own
        return sections


def _column_width(section: Element | None) -> float:
    columns = child(section, "cols")
    count = max(whole_number(word_attribute(columns, "num"), 1), 1)
    gaps = (count - 1) * points(word_attribute(columns, "space"), TWIP, _USUAL_GAP)
    return (_text_length(section, "w", "left", "right") - gaps) / count


def _text_length(section: Element | None, side: str, *margins: str) -> float:
    """Return the width or the height of a section's pages, less two of their margins."""
    lengths = (word_attribute(child(section, "pgMar"), each) for each in margins)
    page = points(word_attribute(child(section, "pgSz"), side), TWIP, _LETTER[side])
    return page - sum(abs(points(each, TWIP, _USUAL_MARGIN)) for each in lengths)


def _in_cell(cell: Element) -> tuple[float, float]:
    """Return the room in a cell. Either length is 0 if the cell sets no limit to it."""
    row, table = ancestor_of(cell, "tr"), ancestor_of(cell, "tbl")
    if row is None or table is None:
        return 0, 0
    own = next((each.columns for each in cells_of(row) if each.element is cell), range(0))
    columns = table.findall("{*}tblGrid/{*}gridCol")[own.start : own.stop]
    width = sum(_sum_of(each, "w") for each in columns)
    height = child(child(row, "trPr"), "trHeight")
    is_merged = child(child(cell, "tcPr"), "vMerge") is not None
    is_fixed = word_attribute(height, "hRule") == "exact" and not is_merged
    return width and width - 2 * _USUAL_CELL_MARGIN, _sum_of(height, "val") if is_fixed else 0


def _in_box(content: Element) -> tuple[float, float]:
    """Return the room in a text box. Its copy for older programs gets the same."""
    drawing = ancestor_of(content, "AlternateContent", "drawing")
    size = None if drawing is None else drawing.find(".//{*}extent")
    if size is None:
        return 0, 0
    width, height = (points(size.get(side), EMU) for side in ("cx", "cy"))
    return width - 2 * _USUAL_INSET, height - _USUAL_INSET


def _sum_of(element: Element | None, *attributes: str) -> float:
    return sum(points(word_attribute(element, each), TWIP) for each in attributes)
