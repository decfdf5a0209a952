"""Checks that the calculation chain lists only cells that have formulas."""

from collections.abc import Iterator

from functions.documents.addresses import Address
from functions.documents.findings import Fault, Finding, Version
from functions.documents.opc.package import Package
from functions.documents.opc.xml import parent_of
from functions.documents.workbook.areas import Area, Cells, area_named
from functions.documents.workbook.checking.sheet_xml import SheetXml
from functions.documents.workbook.strings import unescaped

_NO_FORMULA = Fault(
    "damage",
    "The calculation chain lists this cell, which has no formula. Remove {part} and its "
    "relationship, since Excel makes it anew, or change cells with documents.set_cells.",
)


def check_chain(
    version: Version, sheet: str, xml: SheetXml, other: SheetXml | None
) -> Iterator[Finding]:
    """Find cells that the chain lists in vain. Given `other`, look only at its formulas' cells."""
    for part in version.parts("calcChain"):
        present, arrays = _formulas_in(xml)
        lost = None if other is None else _formulas_in(other)[0] - present
        if lost == set() or None in present:  # A cell without a name could be any.
            continue
        for name in version.package.view(_chain).get(sheet, []):
            is_stale = name not in present if lost is None else name in lost
            area = area_named(name) if is_stale else None
            if area and not any(map(area.overlaps, arrays)):
                yield _NO_FORMULA.at(Address.of(Cells(sheet, area)), part=part)


def _formulas_in(xml: SheetXml) -> tuple[set[str | None], list[Area]]:
    """Return the names of the cells with formulas, and the ranges that array formulas fill."""
    names, arrays = set(), []
    for row in xml.parsed([row for row in xml.affected if b"<f" in row or b":f" in row]):
        for each in row.iter("{*}f"):
            names.add(parent_of(each).get("r"))
            if each.get("t") in ("array", "dataTable") and (area := area_named(each.get("ref"))):
                arrays.append(area)
    return names, arrays


def _chain(package: Package) -> dict[str, list[str]]:
    """Return the names of the cells in the chain, by their sheets."""
    entries = package.xml(package.main).iterfind("{*}sheets/{*}sheet")
    sheets = {each.get("sheetId"): unescaped(each.get("name", "")) for each in entries}
    cells: dict[str, list[str]] = {}
    id = None
    for part in package.related(package.main, "calcChain"):
        for entry in package.xml(part).iterchildren("{*}c"):
            id = entry.get("i", id)  # An entry without one is on the sheet of the one before.
            if id in sheets:
                cells.setdefault(sheets[id], []).append(entry.get("r", ""))
    return cells
