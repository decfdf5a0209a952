"""Carries the values that one side changed in a chart onto the other side's data and workbook."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import NamedTuple

from functions.documents.compare.alignment import align
from functions.documents.compare.nodes import Node
from functions.documents.drawing.comparing.charts import describe_chart
from functions.documents.drawing.series import Points, Series, series_of
from functions.documents.errors import UnreadableFile
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, append_child, remove, whole_number
from functions.documents.workbook.areas import Cells, area_named, cell_name, quoted, unquoted
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.cells import set_cells


class NewValue(NamedTuple):
    """A value for one point of the target's chart. None is a gap."""

    cache: Element
    position: int
    cell: str | None
    value: float | None


class ChartData:
    """The data of one version of a chart in a deck or a document."""

    def __init__(self, root: Node) -> None:
        self._root = root
        self.series = series_of(root.element)
        package = root.source.version.package
        parts = package.related(root.source.part, "package")
        self.workbook = package.read(parts[0]) if parts else None

    @property
    def summary(self) -> str:
        return describe_chart(self._root)

    @property
    def labels(self) -> list[Hashable]:
        """The name and the categories of each series."""
        return [(x.name, tuple(x.categories.texts.items()), x.values.count) for x in self.series]

    @property
    def series_texts(self) -> list[object]:
        """All that the chart shows of its data, however its numbers are spelled."""
        return [self.labels, [(_numbers(x.values), _numbers(x.sizes)) for x in self.series]]

    def is_like(self, other: "ChartData") -> bool:
        """Return whether two versions have the same data and the same workbook."""
        return self.series_texts == other.series_texts and self.workbook == other.workbook

    def has_only_data_since(self, base: "ChartData") -> bool:
        """Return whether its workbook has no formula, and nothing new that the chart leaves out."""
        cells = self.other_cells
        return cells is not None and cells <= (base.other_cells or set())

    @cached_property
    def other_cells(self) -> set[Hashable] | None:
        """The workbook's cells that the chart does not show, or None if it has formulas."""
        formulas = (each.text or "" for each in self._root.element.iter("{*}f"))
        ranges = [each for each in map(_range_in, formulas) if each]
        try:
            book = Book(Package(self.workbook)) if self.workbook else None
            cells = [cell for sheet in book.parts for cell in book.cells(sheet)] if book else []
        except UnreadableFile:
            return None
        if any(each.formula is not None for each in cells):
            return None
        return {
            (cell.place, cell.value)
            for cell in cells
            if not any(x.sheet == cell.sheet and x.area.holds(*cell.place[1:]) for x in ranges)
        }


def changed_values(base: ChartData, side: ChartData, onto: ChartData) -> list[NewValue] | None:
    """Return the values that `side` changed, at their places in another version's chart.

    Return None if it changed more than values, or if that version changed or deleted one of them.
    """
    if base.labels != side.labels or not side.has_only_data_since(base) or onto.other_cells is None:
        return None
    values = []
    for old, new in zip(base.series, side.series, strict=True):
        was, wanted = _numbers(old.values), _numbers(new.values)
        if _numbers(old.sizes) != _numbers(new.sizes):
            return None
        changed = [index for index in was | wanted if was.get(index) != wanted.get(index)]
        series = _counterpart(old, base, onto)
        places = _positions(old, series) if series else {}
        present = _numbers(series.values) if series else {}
        for index in changed:
            at, value = places.get(index), wanted.get(index)
            if series is None or at is None or present.get(at) not in (was.get(index), value):
                return None
            if (new_value := _new_value(series, at, value, onto)) is None:
                return None
            values.append(new_value)
    return values


def carry_values(values: list[NewValue], package: Package, chart: str) -> None:
    """Write values into a chart's points, and into its workbook."""
    for cache in {each.cache for each in values}:
        _write_points(cache, {each.position: each.value for each in values if each.cache is cache})
    cells = {each.cell: each.value for each in values if each.cell}
    for part in package.related(chart, "package")[:1] if cells else ():
        package.write(part, set_cells(package.read(part), cells).data)


def _counterpart(series: Series, base: ChartData, other: ChartData) -> Series | None:
    """Return the other version's series of the same name, or else the only one like it."""
    for key in (lambda each: each.name, lambda each: _numbers(each.values)):
        had, has = ([x for x in data.series if key(x) == key(series)] for data in (base, other))
        if len(had) == len(has) == 1:
            return has[0]
    return None


def _positions(old: Series, new: Series) -> dict[int, int]:
    """Return the new position of each point, which is known by its category and its value."""
    if old.categories.texts == new.categories.texts:
        return {index: index for index in (*old.indexes, *new.indexes)}

    def points(series: Series) -> list[tuple[int, str | None, float | str | None]]:
        values = _numbers(series.values)
        return [(x, series.categories.texts.get(x), values.get(x)) for x in series.indexes]

    def similarity(one: tuple[object, ...], other: tuple[object, ...]) -> float:
        return float(one[0] == other[0] and _numbers(old.values) == _numbers(new.values))

    keys = (lambda point: point[1:], lambda point: point[1])
    aligned = align(points(old), points(new), keys, similarity)
    return {each.old[0]: each.new[0] for each in aligned if each.old and each.new}


def _new_value(
    series: Series, index: int, value: float | str | None, data: ChartData
) -> NewValue | None:
    """Return where a value goes, or None if the chart or its workbook has no plain place for it."""
    cache = next(iter(series.element.findall("{*}val/*/{*}numCache")), None)
    cells = _range_in(series.values.formula or "")
    if cache is None or isinstance(value, str):
        return None
    if data.workbook is None:
        is_linked = cache.getroottree().find("{*}externalData") is not None
        return None if is_linked else NewValue(cache, index, None, value)
    if cells is None or index >= cells.area.size:
        return None
    down, across = divmod(index, len(cells.area.columns))
    cell = cell_name(cells.area.rows[down], cells.area.columns[across])
    return NewValue(cache, index, f"{quoted(cells.sheet)}!{cell}", value)


def _write_points(cache: Element, values: Mapping[int, float | None]) -> None:
    points = {whole_number(each.get("idx")): each for each in cache.findall("{*}pt")}
    for index, value in values.items():
        if index in points:
            remove(points.pop(index))
        if value is not None:
            points[index] = append_child(cache, "pt", idx=str(index))
            append_child(points[index], "v").text = repr(value).removesuffix(".0")
    cache.extend([*(points[index] for index in sorted(points)), *cache.findall("{*}extLst")])


def _numbers(points: Points) -> dict[int, float | str]:
    return {index: _number(text) for index, text in points.texts.items()}


def _number(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text


def _range_in(formula: str) -> Cells | None:
    sheet, _, name = formula.rpartition("!")
    area = area_named(name.replace("$", ""))
    return Cells(unquoted(sheet), area) if sheet and area else None
