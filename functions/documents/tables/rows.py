"""Inserts and deletes the rows of a table, and keeps its merged cells whole."""

from collections import Counter
from functools import cached_property

from functions.documents.opc.xml import Element, is_true, remove, tag_of, word_attribute
from functions.documents.paragraphs.runs import properties_in
from functions.documents.tables.table import Cell, Row, Table, put_between
from functions.documents.tables.totals import is_total
from functions.documents.tables.values import Values, texts_for

_MOST_MODELS = 40


def insert(table: Table, at: int, rows: list[Values]) -> None:
    """Insert rows so that the first has the number `at`. A merge that they land in grows."""
    above = table.rows[at - 2] if at > 1 else None
    below = table.rows[at - 1] if at <= len(table.rows) else None
    is_in_merge = above and below and any(each.is_continued for each in below.cells)
    models = _Models(table, at)
    new = []
    for values in rows:
        model = below if below and is_in_merge else models.best_for(values)
        row = _filled_row(table, model, values, bool(is_in_merge))
        if not (below and _is_repeated(below)):
            _make_ordinary(row, was_header=model is table.rows[0] and at > 1 and _is_header(model))
        new.append(row)
    put_between(above and above.element, below and below.element, new)


def prepare_deletion(table: Table, numbers: range) -> list[Element]:
    """Return the rows to remove. A merged cell that reaches below them keeps its text."""
    rows = table.rows[numbers.start - 1 : numbers.stop - 1]
    for below in table.rows[numbers.stop - 1 : numbers.stop]:
        for cell in (each for each in below.cells if each.is_continued):
            above = (row.cell_at(cell.columns.start) for row in reversed(rows))
            if top := next((each for each in above if each and not each.is_continued), None):
                _swap_contents(top.element, cell.element)
                table.set_continued(cell, False)
    return [each.element for each in rows]


class _Models:
    """Chooses the row whose format a new row takes: the nearest that is like others."""

    def __init__(self, table: Table, at: int) -> None:
        # Of two rows that are as near, the one above comes first.
        nearest = sorted(enumerate(table.rows, 1), key=lambda each: abs(at - 0.6 - each[0]))
        self._rows = [row for _, row in nearest[:_MOST_MODELS]]
        self._header = table.rows[0] if at > 1 else None
        self._is_first = at == 1

    def best_for(self, values: Values) -> Row:
        """Return the most suitable row that has a cell for each value."""
        needed = len(values) if isinstance(values, list) else 0
        return next((row for row in self._ranked if len(row.cells) >= needed), self._ranked[0])

    @cached_property
    def _ranked(self) -> list[Row]:
        """The rows from the most suitable to the least, which are headers, titles and totals."""
        if self._is_first:
            return self._rows
        looks = {row.element: _look_of(row) for row in self._rows}
        counts, widest = Counter(looks.values()), max(len(row.cells) for row in self._rows)
        return sorted(
            self._rows,
            key=lambda row: (
                row is self._header or _is_repeated(row),
                is_total(row),
                row.is_deleted,
                len(row.cells) * 2 <= widest,
                counts[looks[row.element]] == 1,
            ),
        )


def _filled_row(table: Table, model: Row, values: Values, is_in_merge: bool) -> Element:
    row = table.new_row(model)
    for like, text in zip(model.cells, texts_for(table, model, values, is_in_merge), strict=True):
        is_continued = is_in_merge and like.is_continued
        cell = table.new_cell(like, "" if is_continued else text)
        row.extend(cell.elements)
        if is_continued:
            table.set_continued(cell, True)
    return row


def _make_ordinary(row: Element, *, was_header: bool) -> None:
    """Stop a new row from repeating on each page, and from looking like the header."""
    unwanted = ["trPr/{*}tblHeader"]
    if was_header:
        unwanted += ["tcPr/{*}shd", "tcPr/{*}solidFill", "cnfStyle", "rPr/{*}b", "rPr/{*}bCs"]
        unwanted += ["rPr/{*}color", "rPr/{*}solidFill", "endParaRPr/{*}solidFill"]
        for properties in row.iter("{*}rPr", "{*}endParaRPr"):
            properties.attrib.pop("b", "")
    for each in [x for path in unwanted for x in row.iterfind(f".//{{*}}{path}")]:
        remove(each)


def _is_repeated(row: Row) -> bool:
    """Return whether Word repeats a row at the top of each page."""
    mark = row.element.find("{*}trPr/{*}tblHeader")
    return mark is not None and is_true(word_attribute(mark) or "1")


def _is_header(row: Row) -> bool:
    return _is_repeated(row) or all(_is_bold(each) for each in row.cells if each.text)


def _is_bold(cell: Cell) -> bool:
    properties = cell.element.find(".//{*}r/{*}rPr")
    if properties is None:
        return False
    bold = properties.find("{*}b")
    return is_true(properties.get("b") if bold is None else word_attribute(bold) or "1")


def _look_of(row: Row) -> tuple[object, ...]:
    """Return a value that is equal for rows with the same cells, fills and bold text."""
    paths = ("{*}tcPr/{*}shd", "{*}tcPr/{*}solidFill")
    return tuple(
        (cell.columns, _is_bold(cell), *(properties_in(cell.element.find(x)) for x in paths))
        for cell in row.cells
    )


def _swap_contents(one: Element, other: Element) -> None:
    """Exchange what two cells hold, and on a slide their formats too, which are the top cell's."""
    is_word = one.find("{*}txBody") is None
    ones, others = (
        [x for x in cell if not is_word or tag_of(x) != "tcPr"] for cell in (one, other)
    )
    one.extend(others)
    other.extend(ones)
