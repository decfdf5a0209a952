"""What reads a workbook's cells besides its formulas: charts, pivot tables and rules."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from functions.documents.errors import UnreadableFile
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element
from functions.documents.workbook.areas import quoted
from functions.documents.workbook.book import Book

_RULES = {
    "conditionalFormatting": "conditional format",
    "dataValidation": "validation",
    "sparkline": "sparkline",
}


class DataSource(NamedTuple):
    """A reference or a formula through which something reads cells."""

    noun: str
    """What reads them, such as "chart"."""
    user: str
    """Which one it is, such as "chart 'Sales'" or "validation of B2:B9"."""
    sheet: str
    """The sheet that it is on."""
    formula: str


def data_sources(book: Book, *, with_rules: bool = True) -> Iterator[DataSource]:
    """Yield the sources of all that can be read. A damaged part is left out."""
    for sheet in book.parts:
        with suppress(UnreadableFile):
            yield from _of_charts(book.package, sheet, book.parts[sheet])
            yield from _of_pivot_tables(book.package, sheet, book.parts[sheet])
            if with_rules and sheet in book.sheets:
                yield from _of_rules(sheet, book.grid(sheet).frame)


def _of_charts(package: Package, sheet: str, part: str) -> Iterator[DataSource]:
    for drawing in package.related(part, "drawing"):
        for frame in package.xml(drawing).iter("{*}graphicFrame"):
            name = next((each.get("name", "") for each in frame.iter("{*}cNvPr")), "")
            for chart in filter(None, package.targets_of(drawing, frame.iter("{*}chart"))):
                for each in package.xml(chart).iter("{*}f"):
                    yield DataSource("chart", f"chart {name!r}", sheet, each.text or "")


def _of_pivot_tables(package: Package, sheet: str, part: str) -> Iterator[DataSource]:
    for table in package.related(part, "pivotTable"):
        user = f"pivot table {package.xml(table).get('name', '')!r}"
        for cache in package.related(table, "pivotCacheDefinition"):
            for source in package.xml(cache).iter("{*}worksheetSource"):
                cells = f"{quoted(source.get('sheet', sheet))}!{source.get('ref')}"
                if package.relationship_attribute("id") not in source.attrib:  # In another file.
                    yield DataSource("pivot table", user, sheet, source.get("name") or cells)


def _of_rules(sheet: str, frame: Element) -> Iterator[DataSource]:
    for tag, noun in _RULES.items():
        for rule in frame.iter(f"{{*}}{tag}"):
            user = f"{noun} of {rule.get('sqref') or rule.findtext('{*}sqref')}"
            for each in rule.iter("{*}f", "{*}formula", "{*}formula1", "{*}formula2"):
                if each.text and not len(each):
                    yield DataSource(noun, user, sheet, each.text)
