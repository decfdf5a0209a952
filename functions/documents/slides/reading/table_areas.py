"""Works out how high a table's rows grow to hold their text, and where that text lies."""

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from functions.documents.drawing.geometry import EMU, Box, points
from functions.documents.opc.xml import Element, is_true
from functions.documents.slides.reading.paragraph_formats import FormattedParagraph
from functions.documents.slides.reading.text_areas import USUAL_INSETS, TextBody
from functions.documents.slides.reading.text_styles import TextStyles, first_value
from functions.documents.slides.reading.wrapping import Trial


class TableLayout(NamedTuple):
    """A table as it is drawn."""

    box: Box
    lines: list[Box]
    split_word: str


class _Cell(NamedTuple):
    body: TextBody
    rows: range
    columns: range
    insets: list[float]


class TableText:
    """The text of a table on a slide. Cells whose text is on its side are not measured."""

    def __init__(self, table: Element, frame: Box, styles: TextStyles, bold: set[Element]) -> None:
        """`bold` has the cells that the table's style makes bold."""
        self._frame = frame
        self._styles = styles
        self._rows = table.findall("{*}tr")
        self._bold = bold
        widths = (points(each.get("w"), EMU) for each in table.iterfind("{*}tblGrid/{*}gridCol"))
        self._column_edges = list(accumulate(widths, initial=frame.left))

    @property
    def row_count(self) -> int:
        return len(self._rows)

    @property
    def paragraphs(self) -> list[FormattedParagraph]:
        return [each for cell in self._cells for each in cell.body.paragraphs]

    def layout(self, trial: Trial) -> TableLayout:
        """Return the table with each row as high as it is stored, or as its text needs."""
        heights = [points(row.get("h"), EMU) for row in self._rows[: trial.kept]]
        cells = [each for each in self._cells if each.rows.stop <= len(heights)]
        trial = trial._replace(kept=None)
        edges = list(accumulate(heights, initial=self._frame.top))
        for cell in sorted(cells, key=lambda each: len(each.rows)):
            _, above, _, below = cell.insets
            needed = above + cell.body.flow(self._room(cell, edges), trial).height + below
            heights[cell.rows[-1]] += max(needed - sum(heights[row] for row in cell.rows), 0)
        edges = list(accumulate(heights, initial=self._frame.top))
        flows = [cell.body.flow(self._room(cell, edges), trial) for cell in cells]
        left, right = self._column_edges[0], self._column_edges[-1]
        return TableLayout(
            Box(left, edges[0], right - left, sum(heights)),
            [each.box for flow in flows for each in flow.stretches],
            next((flow.split_word for flow in flows if flow.split_word), ""),
        )

    def _room(self, cell: _Cell, row_edges: list[float]) -> Box:
        left, right = self._column_edges[cell.columns.start], self._column_edges[cell.columns.stop]
        top, bottom = row_edges[cell.rows.start], row_edges[cell.rows.stop]
        return Box(left, top, right - left, bottom - top).inset(*cell.insets)

    @cached_property
    def _cells(self) -> list[_Cell]:
        return [cell for number in range(len(self._rows)) for cell in self._cells_in(number)]

    def _cells_in(self, row: int) -> Iterator[_Cell]:
        column_count = len(self._column_edges) - 1
        for column, cell in enumerate(self._rows[row].findall("{*}tc")[:column_count]):
            properties = cell.findall("{*}tcPr")
            is_merged_away = is_true(cell.get("hMerge")) or is_true(cell.get("vMerge"))
            if is_merged_away or first_value(properties, "vert") not in (None, "horz"):
                continue
            paragraphs = [
                FormattedParagraph(each, self._styles, cell in self._bold)
                for each in cell.iterfind("{*}txBody/{*}p")
            ]
            insets = zip(("marL", "marT", "marR", "marB"), USUAL_INSETS, strict=True)
            yield _Cell(
                TextBody(paragraphs, first_value(properties, "anchor")),
                _spanned(row, cell.get("rowSpan"), len(self._rows)),
                _spanned(column, cell.get("gridSpan"), column_count),
                [points(first_value(properties, name), EMU, usual) for name, usual in insets],
            )


def _spanned(first: int, span: str | None, count: int) -> range:
    return range(first, min(first + max(int(points(span, 1)), 1), count))
