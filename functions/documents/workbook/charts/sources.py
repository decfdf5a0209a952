"""Finds the formulas through which a workbook's charts read cells."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from functions.documents.errors import UnreadableFile
from functions.documents.opc.xml import Element, ancestor_of, is_true, parent_of, tag_of
from functions.documents.workbook.book import Book

CACHES = {
    "numRef": "numCache",
    "strRef": "strCache",
    "multiLvlStrRef": "multiLvlStrCache",
    "datalabelsRange": "dlblRangeCache",
    "dlblFTEntry": "dlblFieldTableCache",
    # The newer kinds of chart, such as waterfalls, have these instead.
    "numDim": "lvl",
    "strDim": "lvl",
    "txData": "v",
}
"""The tag of each element that has a formula, and that of its copy of the values."""
OF_NEWER_CHARTS = ("numDim", "strDim", "txData")


@dataclass(frozen=True)
class Source:
    """One formula of a chart, such as that of a series' values or of a title."""

    sheet: str
    """The sheet that the chart is on."""
    part: str
    element: Element
    formula: str

    @property
    def kind(self) -> str:
        return tag_of(self.element)

    @property
    def caches(self) -> list[Element]:
        return self.element.findall(f"{{*}}{CACHES[self.kind]}")

    @property
    def is_text(self) -> bool:
        """Whether it gives a name, a title or one label, rather than something for each point."""
        return self.kind in ("txData", "dlblFTEntry") or self._role == "tx"

    @property
    def is_categories(self) -> bool:
        return self.kind == "strDim" or self._role in ("cat", "xVal")

    @property
    def skips_hidden_cells(self) -> bool:
        chart = ancestor_of(self.element, "chart")
        setting = None if chart is None else chart.find("{*}plotVisOnly")
        return not self.is_text and setting is not None and is_true(setting.get("val", "1"))

    @property
    def values_formula(self) -> str | None:
        """The formula of the values of its series."""
        series = parent_of(parent_of(self.element))
        return series.findtext("{*}val/*/{*}f") or series.findtext("{*}yVal/*/{*}f")

    @property
    def _role(self) -> str:
        return tag_of(parent_of(self.element))


def charts_on(book: Book, sheet: str) -> list[str]:
    """Return the parts of a sheet's charts."""
    drawings = book.package.related(book.parts[sheet], "drawing")
    return [chart for each in drawings for chart in book.package.related(each, "chart", "chartEx")]


def sources_in(book: Book) -> Iterator[Source]:
    """Yield the sources of every chart, but for pivot charts, which show a pivot table's cache."""
    for sheet in book.parts:
        for part in charts_on(book, sheet):
            with suppress(UnreadableFile):  # It is for `check` to report.
                yield from _sources(sheet, part, book.package.xml(part))


def _sources(sheet: str, part: str, root: Element) -> Iterator[Source]:
    if root.find("{*}pivotSource") is not None:
        return
    for element in list(root.iter(*(f"{{*}}{tag}" for tag in CACHES))):
        # A series that is filtered out of the chart has its formula in an extension.
        formula = element.findtext("{*}f") or element.findtext(".//{*}formulaRef/{*}sqref")
        source = Source(sheet, part, element, formula or "")
        # In a workbook, Excel saves the newer kinds of chart without their values.
        if formula and (source.caches or source.kind not in OF_NEWER_CHARTS):
            yield source
