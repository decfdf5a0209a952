"""Reads a story of a Word document: its numbers, its headings and what it conceals."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from functions.documents.drawing.fills import Paint, colour_reason, flattened
from functions.documents.drawing.geometry import TWIP, points
from functions.documents.opc.package import Package
from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    parent_of,
    tag_of,
    whole_number,
    word_attribute,
)
from functions.documents.paragraphs.paragraph import Piece
from functions.documents.paragraphs.reader import PLAIN, Look, Script, StoryReader, run_properties
from functions.documents.paragraphs.story import Story
from functions.documents.paragraphs.table_grid import continues_merge
from functions.documents.paragraphs.visibility import (
    ConcealedObject,
    Reason,
    is_too_low,
    size_reason,
)
from functions.documents.word.reading.drawings import Drawings, concealed_drawing
from functions.documents.word.reading.numbering import Numbering
from functions.documents.word.reading.page import page_of
from functions.documents.word.reading.paints import Paints
from functions.documents.word.reading.styles import Properties, Styles, child
from functions.documents.word.reading.tables import cell_styles, shadings_of

_SCRIPTS: dict[str | None, Script] = {"superscript": "sup", "subscript": "sub"}
_DEFAULT_POINTS = 10
_SINGLE_SPACING = 240
_LEAST_SCALE = 25
_MOST_LINES_IN_A_ROW = 100


class _Surroundings(NamedTuple):
    """What a paragraph gets from the cells and the text box that it is in."""

    table_styles: tuple[Element, ...] = ()
    backgrounds: tuple[Paint, ...] = ()
    """From the top down, without the page."""
    row_height: float | None = None
    """The height of its row, if that cannot grow."""
    concealment: Reason | None = None
    lines_above: int = 0
    """At least how many lines come before it in a row that cannot grow."""


class WordReader(StoryReader):
    """Reads the body, a header, a footer, the notes or the comments of a document."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self._package = story.package
        self._looks: dict[object, dict[object, tuple[Look, Look]]] = defaultdict(dict)
        """By the format of a paragraph, and then by that of a run. A story has few of either."""
        self._containers: dict[Element, _Surroundings] = {}
        self._cell_styles: dict[Element, tuple[Element, ...]] = {}

    @property
    def sources(self) -> list[str]:
        main = self._package.main
        shared = self._package.related(main, "styles", "theme", "settings", "header")
        return [self.story.part, main, *shared]

    def number_of(self, paragraph: Element) -> str:
        return self._numbers.get(paragraph, "")

    def heading_level(self, paragraph: Element) -> int | None:
        return self._styles.heading_level(paragraph)

    def looks(self, paragraph: Element, pieces: list[Piece]) -> Iterator[Look]:
        own, around = child(paragraph, "pPr"), self._surroundings_of(paragraph)
        if around.row_height:
            around = around._replace(lines_above=_lines_above(paragraph))
        known, cover = self._looks[_key_of(own), around], self._drawings.covers.get(paragraph)
        for piece in pieces:
            run = run_properties(piece.node)
            if (key := _key_of(run)) not in known:
                known[key] = self._looks_of(run, own, around)
            look, on_backdrop = known[key]
            if look != on_backdrop and self._may_have_backdrop(paragraph):
                look = on_backdrop
            if cover and not look.concealment:
                look = look._replace(concealment=cover)
            yield PLAIN if look.concealment and piece.role == "notation" else look

    def concealed_objects(self) -> Iterator[ConcealedObject]:
        yield from self._drawings.concealed()
        for drawing in self._drawings.all:
            own = child(ancestor_of(drawing.element, "r"), "rPr")
            run = self._styles.of_run(own, child(ancestor_of(drawing.element, "p"), "pPr"))
            if run.is_on("vanish") and not drawing.is_hidden:
                yield concealed_drawing(
                    drawing, Reason("hidden", "", run.style_that_sets("vanish"))
                )

    def _looks_of(
        self, own: Element | None, paragraph_own: Element | None, around: _Surroundings
    ) -> tuple[Look, Look]:
        """Return a run's look on the bare page, and its look with a drawing behind it."""
        run = self._styles.of_run(own, paragraph_own, around.table_styles)
        paragraph = self._styles.of_paragraph(paragraph_own, around.table_styles)
        script = _SCRIPTS.get(run.value("vertAlign"))
        reason = (
            _format_reason(run, paragraph, around)
            or around.concealment
            or self._package.view(page_of).paragraph_reason(paragraph)
        )
        if reason:
            return Look(reason, script), Look(reason, script)
        paints = self._package.view(Paints)
        layers = [
            paints.of_highlight(run),
            paints.of_shading(run.find("shd")),
            paints.of_shading(paragraph.find("shd")),
            *around.backgrounds,
        ]

        def look_on(page: Paint) -> Look:
            found = colour_reason(paints.of_text(run), flattened([*layers, page]))
            return Look(found and found._replace(style=run.style_that_sets("color")), script)

        return look_on(paints.page), look_on(None)

    def _surroundings_of(self, element: Element) -> _Surroundings:
        parent = parent_of(element)
        if parent not in self._containers:
            self._containers[parent] = self._surroundings_in(parent)
        return self._containers[parent]

    def _surroundings_in(self, container: Element) -> _Surroundings:
        if container.getparent() is None:
            return _Surroundings()
        if tag_of(container) == "txbxContent":
            shape = parent_of(container).getparent()
            paint = None if shape is None else self._package.view(Paints).of_shape(shape)
            return _Surroundings(backgrounds=(paint,))
        outer = self._surroundings_of(container)
        if tag_of(container) == "tbl":
            self._cell_styles |= cell_styles(container, self._styles)
            reason = outer.concealment or self._package.view(page_of).table_reason(container)
            return outer._replace(concealment=reason)
        return self._in_cell(container, outer) if tag_of(container) == "tc" else outer

    def _in_cell(self, cell: Element, outer: _Surroundings) -> _Surroundings:
        styles = self._cell_styles.get(cell, ())
        paints = map(self._package.view(Paints).of_shading, shadings_of(cell, styles))
        row = child(ancestor_of(cell, "tr"), "trPr")
        height = child(row, "trHeight")
        is_merged = child(child(cell, "tcPr"), "vMerge") is not None
        is_fixed = word_attribute(height, "hRule") == "exact" and not is_merged
        reason = outer.concealment
        if continues_merge(cell, "vMerge"):
            reason = Reason("hidden", "its cell is merged into the one above")
        fixed_height = points(word_attribute(height), TWIP) if is_fixed else None
        return _Surroundings(styles, (*paints, *outer.backgrounds), fixed_height or None, reason)

    def _may_have_backdrop(self, paragraph: Element) -> bool:
        return self._package.view(_has_page_backdrop) or self._drawings.may_lie_behind(paragraph)

    @property
    def _styles(self) -> Styles:
        return self._package.view(Styles)

    @cached_property
    def _drawings(self) -> Drawings:
        return Drawings(self._package, self.story.part)

    @cached_property
    def _numbers(self) -> dict[Element, str]:
        return self._package.view(Numbering).numbers_in(self.story.root)


def _format_reason(run: Properties, paragraph: Properties, around: _Surroundings) -> Reason | None:
    """Return why a run is not seen, whatever its colour and its place."""
    if run.is_on("vanish"):
        return Reason("hidden", "", run.style_that_sets("vanish"))
    size_name = "szCs" if run.is_on("rtl") or run.is_on("cs") else "sz"
    size = points(run.value(size_name), 1 / 2, _DEFAULT_POINTS)
    if reason := size_reason(size):
        return reason._replace(style=run.style_that_sets(size_name))
    if reason := size_reason(size, points(run.value("spacing"), TWIP)):
        return reason._replace(style=run.style_that_sets("spacing"))
    if 0 < (scale := whole_number((run.value("w") or "").removesuffix("%"), 100)) < _LEAST_SCALE:
        return Reason("tiny", f"it is squeezed to {scale}% of its width", run.style_that_sets("w"))
    if (height := _line_height(paragraph, size)) and is_too_low(height, size):
        detail = f"its lines are {round(height, 1):g} pt high"
        return Reason("clipped", detail, paragraph.style_that_sets("spacing"))
    if around.row_height and is_too_low(around.row_height - around.lines_above * size, size):
        return Reason("clipped", f"its row is {around.row_height:g} pt high")
    return None


def _lines_above(paragraph: Element) -> int:
    earlier = islice(paragraph.itersiblings("{*}p", preceding=True), _MOST_LINES_IN_A_ROW)
    return sum(each.find("{*}r/{*}t") is not None for each in earlier)


def _line_height(paragraph: Properties, size: float) -> float | None:
    """Return the height of a paragraph's lines, or None if they grow to fit the text."""
    line = paragraph.value("spacing", "line")
    match paragraph.value("spacing", "lineRule"):
        case "exact":
            return abs(points(line, TWIP))
        case "atLeast":
            return None
        case _:
            return size * max(whole_number(line, _SINGLE_SPACING), 0) / _SINGLE_SPACING


def _key_of(properties: Element | None) -> tuple[object, ...]:
    """Return a value that is equal for properties that are the same."""
    if properties is None:
        return ()
    return tuple([(each.tag, len(each), *each.items()) for each in properties.iter()])


def _has_page_backdrop(package: Package) -> bool:
    headers = package.related(package.main, "header")
    return any(Drawings(package, part).has_page_backdrop for part in headers)
