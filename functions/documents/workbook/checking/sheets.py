"""Checks each worksheet, passing over the rows that an edit cannot have affected."""

from collections.abc import Iterator
from contextlib import suppress

from functions.documents.addresses import address_of_part
from functions.documents.errors import UnreadableFile
from functions.documents.findings import Fault, Finding, Version
from functions.documents.opc.checking.parts import check_packing, check_root, check_xml
from functions.documents.opc.checking.relationships import check_ids_used
from functions.documents.opc.package import Package
from functions.documents.opc.xml import BadXml
from functions.documents.workbook.book import Book
from functions.documents.workbook.checking.chain import check_chain
from functions.documents.workbook.checking.formulas import FormulaChecker
from functions.documents.workbook.checking.frame import check_frame, format_count
from functions.documents.workbook.checking.rows import RowChecker, index_in, style_count
from functions.documents.workbook.checking.sheet_xml import SheetXml, differing_rows
from functions.documents.workbook.checking.tables import check_tables
from functions.documents.workbook.checking.texts import faulty_strings

_NO_SUCH_ENTRY = Fault(
    "damage",
    "A style has the {subject} {index!r}, but <{list}> has {count}, numbered from 0. Add that "
    "entry, or use one that exists.",
)
_LISTS = {"fontId": "fonts", "fillId": "fills", "borderId": "borders"}


def check_sheets(version: Version) -> Iterator[Finding]:
    """Find the faults of every worksheet's rows, frame and tables."""
    book = version.package.view(Book)
    is_all_affected = _affects_every_row(version)
    is_text_changed = any(map(version.is_changed, version.parts("sharedStrings")))
    for sheet in book.sheets:
        part = book.parts[sheet]
        tables = [each.target for each in version.relationships(part) if each.type == "table"]
        are_tables_affected = tables and (is_text_changed or any(map(version.is_changed, tables)))
        if is_all_affected or are_tables_affected or version.is_changed(part):
            try:
                yield from _check_sheet(version, sheet, part, is_all_affected)
            except BadXml:
                yield from check_xml(part, version.package.read(part))
            except UnreadableFile:
                if not (corrupt := check_packing(version.package, part)):
                    raise
                yield from corrupt


def check_styles(version: Version) -> Iterator[Finding]:
    """Find styles whose font, fill or border does not exist."""
    for part, root in version.roots("styles", changed_only=True):
        for attribute, name in _LISTS.items():
            count = len(root.findall(f"{{*}}{name}/{{*}}*"))
            used = {each.get(attribute, "0") for each in root.iterfind("{*}cellXfs/{*}xf")}
            for index in sorted(used - {"0"}):
                if index_in(index, count) is None:
                    details = {"index": index, "list": name, "count": count}
                    yield _NO_SUCH_ENTRY.at(address_of_part(part), None, attribute, **details)


def check_charts(version: Version) -> Iterator[Finding]:
    """Find charts that take their data from something which the workbook does not have."""
    formulas = version.package.view(FormulaChecker)
    for part, root in version.roots("chart", "chartEx"):
        for source in dict.fromkeys(each.text for each in root.iter("{*}f")):
            if source:
                yield from formulas.check(source, None, part, "chart's source")


def _check_sheet(version: Version, sheet: str, part: str, is_all: bool) -> Iterator[Finding]:
    package = version.package
    xml = SheetXml(package.read(part))
    if faults := list(check_root(part, xml.frame, "worksheet")):
        yield from faults
        return
    other = None if is_all else _other_sheet(version, part, xml)
    if other:
        _narrow(*((other, xml) if version.is_old else (xml, other)))
    yield from RowChecker(package, sheet, xml).check()
    yield from check_ids_used(version, part, xml.frame)
    yield from check_frame(package, sheet, xml.frame)
    yield from check_tables(version, sheet, xml)
    yield from check_chain(version, sheet, xml, other)


def _affects_every_row(version: Version) -> bool:
    """Return whether an edit has taken away something that an unchanged row may refer to."""
    if version.other is None:
        return True
    new, old = version.package, version.other
    if version.is_old:
        new, old = old, new
    try:
        if not new.view(FormulaChecker).has_all_of(old.view(FormulaChecker)):
            return True
        if _differ(new, old, "styles") and (
            new.view(style_count) < old.view(style_count)
            or new.view(format_count) < old.view(format_count)
        ):
            return True
        return _differ(new, old, "sharedStrings") and (
            len(new.view(Book).strings) < len(old.view(Book).strings)
            or new.view(faulty_strings) != old.view(faulty_strings)
        )
    except UnreadableFile:
        return True


def _differ(new: Package, old: Package, type: str) -> bool:
    """Return whether two workbooks differ in their parts of one type."""
    parts = new.related(new.main, type)
    is_same = all(new.has_same_part(each, old) for each in parts)
    return not is_same or parts != old.related(old.main, type)


def _other_sheet(version: Version, part: str, xml: SheetXml) -> SheetXml | None:
    """Return the other version of a sheet, if its rows can be compared with this one's."""
    if version.other:
        with suppress(BadXml, UnreadableFile):
            other = SheetXml(version.other.read(part))
            # With other namespaces, the same bytes in a row could have another meaning.
            return other if other.frame.nsmap == xml.frame.nsmap else None
    return None


def _narrow(new: SheetXml, old: SheetXml) -> None:
    """Count only the differing rows as affected, unless a formula that others share has gone."""
    now, before = differing_rows(new, old)
    if new.shared_formula_ids(now) >= old.shared_formula_ids(before):
        new.affected, old.affected = now, before
