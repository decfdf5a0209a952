"""Reads a slide, a layout or a master: its numbered lists and what it conceals."""

from collections.abc import Iterator
from functools import cached_property

from functions.documents.drawing.fills import NO_PAINT, Paint, colour_reason
from functions.documents.drawing.geometry import Box
from functions.documents.drawing.picture_visibility import frame_reason, picture_reason
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import listing_of
from functions.documents.opc.xml import Element, ancestor_of, is_true, parent_of
from functions.documents.paragraphs.paragraph import Piece
from functions.documents.paragraphs.reader import (
    PLAIN,
    Look,
    StoryReader,
    run_properties,
    script_in,
    text_within,
)
from functions.documents.paragraphs.story import Story
from functions.documents.paragraphs.visibility import ConcealedObject, Reason, size_reason
from functions.documents.slides.deck import slide_entries
from functions.documents.slides.reading.numbering import numbers_in
from functions.documents.slides.reading.scene import Scene, is_empty_placeholder, scene_of
from functions.documents.slides.reading.shapes import Shape, placeholder_of
from functions.documents.slides.reading.tables import CellPaints, cell_paints, table_styles
from functions.documents.slides.reading.text_styles import letter_spacing

LEAST_ON_SLIDE = 0.02
"""With less than this share of it on the slide, a thing is off the slide."""
MOST_OF_TEXT = 0.7
"""With this share of it behind something, text is covered."""


class SlideReader(StoryReader):
    """Reads a slide, a layout or a master."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self._package = story.package
        self._cells: dict[Element, CellPaints] = {}
        self._numbers: dict[Element, dict[Element, str]] = {}

    @property
    def sources(self) -> list[str]:
        package, parts = self._package, [self.story.part]
        for type in ("slideLayout", "slideMaster", "theme"):
            parts += package.related(parts[-1], type)[:1]
        listings = [listing_of(part) for part in parts if listing_of(part) in package]
        images = package.related(self.story.part, "image", "themeOverride")
        shared = [package.main, *package.related(package.main, "tableStyles")]
        return [*parts, *listings, *images, *shared]

    def number_of(self, paragraph: Element) -> str:
        shape, body = self._shape_of(paragraph), parent_of(paragraph)
        if shape is None:
            return ""
        if body not in self._numbers:
            self._numbers[body] = numbers_in(body, self._scene.text_of(shape).styles)
        return self._numbers[body].get(paragraph, "")

    def looks(self, paragraph: Element, pieces: list[Piece]) -> Iterator[Look]:
        shape = self._shape_of(paragraph)
        for piece in pieces:
            own = run_properties(piece.node)
            if shape is None or piece.role in ("character", "notation"):
                yield PLAIN
            else:
                yield Look(self._text_reason(shape, paragraph, own), script_in(own))

    def concealed_objects(self) -> Iterator[ConcealedObject]:
        root = self.story.root
        if not is_true(root.get("show", "1")):
            yield ConcealedObject(
                root, "slide", text_within(root), Reason("hidden"), self._slide_id
            )
        is_slide = self.story.address.has("slide")
        concealed: set[Shape | None] = set()
        for shape in self._scene.shapes:
            is_prompt = not is_slide and placeholder_of(shape.element) is not None
            if shape.group in concealed:
                concealed.add(shape)
            elif not is_prompt and (reason := self._shape_reason(shape)):
                concealed.add(shape)
                content = text_within(shape.element) or shape.name
                yield ConcealedObject(shape.element, shape.noun, content, reason)

    def _shape_reason(self, shape: Shape) -> Reason | None:
        if is_empty_placeholder(shape):
            return None
        if shape.is_hidden:
            return Reason("hidden")
        has_text = shape.kind == "sp" and bool(text_within(shape.element).strip())
        area = self._scene.text_of(shape).area if has_text else shape.box
        if area is None:
            return None
        if self._is_off_slide(shape, area):
            return Reason("off the slide")
        if has_text:
            return _covered_by(self._scene.cover_of(shape, area, MOST_OF_TEXT))
        return self._picture_reason(shape, area) if shape.kind in ("pic", "graphicFrame") else None

    def _picture_reason(self, shape: Shape, box: Box) -> Reason | None:
        """Return why a picture, a chart or a table on the slide is not seen."""
        too_small = frame_reason(
            self._package, self.story.part, shape.element, box.width, box.height
        )
        # A table is as large as its rows and columns, whatever its frame says.
        if too_small and shape.noun != "table":
            return too_small
        return picture_reason(shape.element) or _covered_by(self._scene.cover_of(shape, box))

    def _text_reason(self, shape: Shape, paragraph: Element, own: Element | None) -> Reason | None:
        scene, placed = self._scene, self._scene.text_of(shape)
        styles, whole_area = placed.styles, placed.area
        run = styles.of_run(own, paragraph)
        if reason := size_reason(styles.size(run), letter_spacing(run)):
            return reason
        area = placed.areas.get(paragraph, whole_area)
        if self._is_off_slide(shape, area) and not self._is_off_slide(shape, whole_area):
            return Reason("off the slide", "the text of its shape runs past the edge")
        if (cell := ancestor_of(paragraph, "tc")) is None:
            paints = CellPaints(NO_PAINT, [scene.paint_of(shape)])
        elif is_true(cell.get("hMerge")) or is_true(cell.get("vMerge")):
            return Reason("hidden", "its cell is merged into another")
        else:
            paints = self._paints_of(cell)
        highlight = scene.painter.palette.colour_in(
            None if own is None else own.find("{*}highlight")
        )
        fills: list[Paint] = [(highlight,)] if highlight else paints.fills
        text = styles.paint(run, scene.painter, paints.text)
        return colour_reason(text, scene.behind(shape, whole_area, fills))

    def _paints_of(self, cell: Element) -> CellPaints:
        table = ancestor_of(cell, "tbl")
        if cell not in self._cells and table is not None:
            self._cells |= cell_paints(table, self._package.view(table_styles), self._scene.painter)
        return self._cells.setdefault(cell, CellPaints(None, [None]))

    def _shape_of(self, paragraph: Element) -> Shape | None:
        return self._shapes.get(ancestor_of(paragraph, "sp", "graphicFrame"))

    def _is_off_slide(self, shape: Shape, area: Box | None) -> bool:
        if area is None or self._scene.has_motion_path(shape):
            return False
        return area.share_in(self._scene.bounds) < LEAST_ON_SLIDE

    @cached_property
    def _scene(self) -> Scene:
        return scene_of(self._package, self.story.part)

    @cached_property
    def _shapes(self) -> dict[Element | None, Shape]:
        return {shape.element: shape for shape in self._scene.shapes}

    @property
    def _slide_id(self) -> str:
        return self._package.view(_slide_ids).get(self.story.part, "")


def _slide_ids(package: Package) -> dict[str | None, str]:
    entries = slide_entries(package.xml(package.main))
    parts = package.targets_of(package.main, entries)
    return {part: entry.get("id", "") for part, entry in zip(parts, entries, strict=True)}


def _covered_by(cover: Shape | None) -> Reason | None:
    return Reason("covered", f"{cover.name!r} is in front of it") if cover else None
