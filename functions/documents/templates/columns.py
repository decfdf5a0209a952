"""Keeps a Word table's grid right when `{%tc`, `colspan` or `hm` change the cells of its rows.

Each cell remembers which of the template's columns it covered. The widest row that has such tags
then gives the new columns, and a row without any stretches over those that its own have become.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    append_child,
    ensure_in_order,
    qualified,
    remove,
)
from functions.documents.paragraphs.story import Story
from functions.documents.paragraphs.table_grid import CELL_PROPERTIES
from functions.documents.places import Place
from functions.documents.tables.table import Cell, Row
from functions.documents.tables.word import WordTable
from functions.documents.templates.inserts import MOST_COLUMNS, TOKEN, CellSetting, Inserts
from functions.documents.templates.marks import Marks
from functions.documents.templates.tags import outside_table

_TEMPLATE, _COLUMNS, _HAS_TAGS = "ontofn-template", "ontofn-columns", "ontofn-has-tags"
"""Temporary attributes of a table, a cell and a row."""
_CONTENT = [f"{{*}}{name}" for name in ("drawing", "pict", "object", "tbl", "sdt", "fldChar")]


class _FilledRow(NamedTuple):
    row: Row
    cells: list[tuple[Cell, list[int]]]
    """Each cell, with the template's column for each column that it now covers."""
    has_tags: bool

    @property
    def sources(self) -> list[int]:
        """The template's column for each of its own, with any that it skips at its start."""
        own = [column for _, columns in self.cells for column in columns]
        return [*range(1, self.row.cells[0].columns.start), *own]


class CellTags:
    """The tables of a story that have tags for their cells. Make it before the story is run."""

    def __init__(self, story: Story, marks: Marks) -> None:
        self._templates: list[WordTable] = []
        if not any(tag.is_for_cell for tag in marks.tags):
            return
        tables: dict[Element, None] = {}
        for node in story.root.iter("{*}t", "{*}text"):
            for tag in (each for each in marks.tags_in(node.text) if each.is_for_cell):
                row, table = ancestor_of(node, "tr"), ancestor_of(node, "tbl")
                if story.package.kind != "document" or row is None or table is None:
                    raise outside_table(tag)
                tables[table] = None
                if not tag.cell_tag.startswith(("vm", "cellbg")):
                    row.set(_HAS_TAGS, "")
        for number, table in enumerate(tables):
            table.set(_TEMPLATE, str(number))
            self._templates.append(template := WordTable(Place(story, table)))
            for cell in (each for row in template.rows for each in row.cells):
                cell.element.set(_COLUMNS, " ".join(map(str, cell.columns)))

    def apply(self, filled: Story, inserts: Inserts) -> list[str]:
        """Give the cells of the story that was run what their tags ask for, and return notes."""
        if not self._templates:
            return []
        settings = _take_settings(filled.root, inserts)
        notes: list[str] = []
        for element in reversed(filled.root.findall(f".//*[@{_TEMPLATE}]")):
            table = WordTable(Place(filled, element))
            table.widths = self._templates[int(element.attrib.pop(_TEMPLATE))].widths
            rows = [_filled_row(table, row, settings) for row in table.rows if row.cells]
            for empty in (row for row in table.rows if not row.cells):
                remove(empty.element)
            if any(each.has_tags for each in rows):
                notes += _lay_out(table, rows)
        return notes


def _take_settings(root: Element, inserts: Inserts) -> dict[Element | None, dict[str, str | int]]:
    """Remove the tokens of settings, and return the value of each cell's tags."""
    settings: dict[Element | None, dict[str, str | int]] = {}
    for node in root.iter("{*}t"):
        for token in TOKEN.findall(node.text or ""):
            if isinstance(setting := inserts.by_token.get(token), CellSetting):
                settings.setdefault(ancestor_of(node, "tc"), {})[setting.tag] = setting.value
                node.text = (node.text or "").replace(token, "")
    return settings


def _filled_row(
    table: WordTable, row: Row, settings: dict[Element | None, dict[str, str | int]]
) -> _FilledRow:
    """Apply the settings of a row's cells, apart from their spans, which `_lay_out` writes."""
    cells: list[tuple[Cell, list[int]]] = []
    for cell in row.cells:
        own = settings.get(cell.element, {})
        columns = [int(each) for each in cell.element.attrib.pop(_COLUMNS, "1").split()]
        span = int(own.get("colspan", len(columns)))
        columns = [columns[index * len(columns) // span] for index in range(span)]
        if "cellbg" in own:
            _shade(cell.element, str(own["cellbg"]))
        if "vm" in own:
            _merge_down(table, cell, is_first=bool(own["vm"]))
        if cells and not own.get("hm", True):
            cells[-1][1].extend(columns)
            remove(cell.element)
        else:
            cells.append((cell, columns))
    return _FilledRow(row, cells, row.element.attrib.pop(_HAS_TAGS, None) is not None)


def _lay_out(table: WordTable, rows: list[_FilledRow]) -> Iterator[str]:
    """Give a table its new columns, and every row cells that cover just those."""
    sources = max((each.sources for each in rows if each.has_tags), key=len)
    counts = Counter(sources)
    plain = [cell for each in rows if not each.has_tags for cell in each.cells]
    stretches = not any(_has_content(x) and counts.keys().isdisjoint(own) for x, own in plain)
    if not stretches:  # The tags share columns with text, so every cell keeps its own width.
        sources = max((each.sources for each in sorted(rows, key=lambda x: x.has_tags)), key=len)
    if len(sources) > MOST_COLUMNS:
        raise CannotEdit(
            f"Once filled, {table.address} has {len(sources):,} columns, and Word allows "
            f"{MOST_COLUMNS}. Repeat rows with {{%tr instead, or give fewer items."
        )
    is_uneven = False
    for each in rows:
        if stretches and not each.has_tags:
            _stretch(table, each, counts)
        else:
            is_uneven |= _pad(table, each, len(sources))
    table.fit_columns(sources)
    if is_uneven:
        yield f"Some rows of {table.address} got fewer cells than others, and end in empty ones."


def _stretch(table: WordTable, filled: _FilledRow, counts: Counter[int]) -> None:
    """Make each cell cover what its columns have become. One that has none left is empty."""
    first, last = filled.cells[0][1][0], filled.cells[-1][1][-1]
    before = sum(count for column, count in counts.items() if column < first)
    table.set_skipped(filled.row, before, sum(x for column, x in counts.items() if column > last))
    spans = [sum(counts[each] for each in columns) for _, columns in filled.cells]
    for (cell, _), span in zip(filled.cells, spans, strict=True):
        table.set_span(cell, span)
        if not span:
            remove(cell.element)
    if not any(spans):
        remove(filled.row.element)


def _pad(table: WordTable, filled: _FilledRow, width: int) -> bool:
    """Write a row's spans, and add the cells that it lacks. Return whether it lacked any."""
    for cell, columns in filled.cells:
        table.set_span(cell, len(columns))
    last, lacking = filled.cells[-1][0], width - len(filled.sources)
    table.set_skipped(filled.row, filled.row.cells[0].columns.start - 1, 0)
    for _ in range(lacking):
        last.element.addnext(table.new_cell(last._replace(columns=range(1, 2))).element)
    return lacking > 0


def _has_content(cell: Cell) -> bool:
    return bool(cell.text.strip()) or next(cell.element.iter(*_CONTENT), None) is not None


def _shade(cell: Element, colour: str) -> None:
    shading = ensure_in_order(ensure_in_order(cell, "tcPr", ["tcPr"]), "shd", CELL_PROPERTIES)
    shading.attrib.clear()
    for name, value in (("val", "clear"), ("color", "auto"), ("fill", colour)):
        shading.set(qualified(shading, name), value)


def _merge_down(table: WordTable, cell: Cell, *, is_first: bool) -> None:
    table.set_continued(cell, not is_first)
    if not is_first:  # Word would keep its text and never show it.
        cell.element[:] = cell.element.findall("{*}tcPr")
        append_child(cell.element, "p")
