"""`compare_workbooks`: the diff of two workbooks."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial

from functions.documents.addresses import Address
from functions.documents.compare import phrases
from functions.documents.compare.comparison import CompareEmbedded, Comparison
from functions.documents.compare.losses import losses_in
from functions.documents.compare.markup import Markup
from functions.documents.compare.package_markup import PACKAGE
from functions.documents.compare.pairs import Pair
from functions.documents.compare.parts import containers
from functions.documents.compare.parts.opaque import is_xml
from functions.documents.compare.parts.pair import PartPair
from functions.documents.compare.versions import PART, Version
from functions.documents.drawing.comparing.markup import DRAWING
from functions.documents.errors import UnreadableFile
from functions.documents.opc.package import Package
from functions.documents.workbook.aligning.books import BookAlignment, SheetAlignment, Tab
from functions.documents.workbook.aligning.contents import SheetContent
from functions.documents.workbook.aligning.skipping import have_same_parts
from functions.documents.workbook.areas import Sheet
from functions.documents.workbook.book import Book
from functions.documents.workbook.comparing.cells.contents import (
    ChangedSheets,
    ContentChanges,
    compare_contents,
)
from functions.documents.workbook.comparing.cells.formatting import compare_formatting
from functions.documents.workbook.comparing.cells.sizes import compare_rows_and_columns
from functions.documents.workbook.comparing.cells.structure import report_layout
from functions.documents.workbook.comparing.cells.wording import cell_in_a_list
from functions.documents.workbook.comparing.copies import copied_sheets, with_copies
from functions.documents.workbook.comparing.drawings import SHEET_DRAWING, compare_drawings
from functions.documents.workbook.comparing.effect.audit import report_effect
from functions.documents.workbook.comparing.followed import (
    alerts_for_references_left_behind,
    followed_package,
)
from functions.documents.workbook.comparing.formats import Formats
from functions.documents.workbook.comparing.frames import compare_frames
from functions.documents.workbook.comparing.markup.spreadsheet import (
    DXF,
    TABLE_DXF,
    WORKBOOK,
    is_metadata_of_spills,
)
from functions.documents.workbook.comparing.names import compare_names
from functions.documents.workbook.comparing.properties import (
    Properties,
    content_properties,
    property_changes,
)
from functions.documents.workbook.comparing.settings import WHOLE_WORKBOOK, compare_settings
from functions.documents.workbook.comparing.shared_tables import compare_strings, compare_styles
from functions.documents.workbook.comparing.sheet_pair import SheetPair, Side
from functions.documents.workbook.formulas.graph import FormulaGraph
from ontology.errors import counted

MARKUP = PACKAGE | DRAWING | SHEET_DRAWING | WORKBOOK
_ROWS_SHOWN_OF_A_DELETED_SHEET = 3


def compare_workbooks(old: Package, new: Package, embedded: CompareEmbedded) -> Comparison:
    """Compare two workbooks. A new sheet that resembles an old one is shown as a copy of it."""
    return compare_with_sheets(old, new, embedded)[0]


def compare_with_sheets(
    old: Package, new: Package, embedded: CompareEmbedded
) -> tuple[Comparison, ChangedSheets]:
    """Return what `compare_workbooks` does, and the cells that changed in each sheet."""
    comparer = _WorkbookComparer(old, new, embedded)
    if (copies := copied_sheets(comparer.alignment)) and (copied := with_copies(old, copies)):
        with_copy = _WorkbookComparer(copied, new, embedded)
        comparison = with_copy.run(copies)
        if not losses_in(comparison):  # What a copy lacks is no loss, so it must not count as one.
            return comparison, with_copy.contents
    return comparer.run({}), comparer.contents


def compare_without_copies(old: Package, new: Package, embedded: CompareEmbedded) -> Comparison:
    """Compare two workbooks, and show all that is in a new sheet, whatever it resembles."""
    return _WorkbookComparer(old, new, embedded).run({})


class _WorkbookComparer:
    def __init__(self, old: Package, new: Package, embedded: CompareEmbedded) -> None:
        self._formats = Formats(Version(old, MARKUP)), Formats(Version(new, MARKUP))
        old_key, new_key = (each.key for each in self._formats)
        self.alignment = BookAlignment(old.view(Book), new.view(Book), old_key, new_key)
        is_sorted = any(each.layout.rows.reordered for each in self.alignment.sheets)
        own = Markup(
            part_comparers={
                **dict.fromkeys(["table", "pivotTable"], _compare_with_overlays),
                "officeDocument": partial(compare_settings, self.alignment),
                "styles": lambda parts: compare_styles(parts, self.alignment, *self._formats),
            },
            # A sort is a line of its own, so the record that Excel keeps of it needs none.
            ignored={"x:sortState"} if is_sorted else set(),
            ignored_parts={"sheetMetadata"} if _only_marks_new_spills(old, new) else set(),
        )
        self._comparison = Comparison(followed_package(self.alignment), new, MARKUP | own, embedded)
        self.contents: ChangedSheets = []

    def run(self, copies: Mapping[str, Tab]) -> Comparison:
        """Compare the two. `copies` has the source of each sheet that was added to the old one."""
        comparison, alignment = self._comparison, self.alignment
        for name, source in copies.items():
            phrase = f"sheet {name!r} added, as a copy of {source.name!r}"
            comparison.add(Address.of(Sheet(name)), "structure", None, phrase)
        for version, formats in zip((comparison.old, comparison.new), self._formats, strict=True):
            version.addresses[version.package.main] = WHOLE_WORKBOOK
            version.aliases[DXF] = formats.overlays()
            version.aliases[TABLE_DXF] = formats.overlays(of_tables=True)
        for each in alignment.sheets:
            self._name_parts(each)
        # A new sheet takes many lines, which must not push other edits out of a shortened list.
        for each in sorted(alignment.sheets, key=lambda sheet: sheet.old is None):
            self._compare_sheets(each)
        changed_names = compare_names(comparison, alignment)
        compare_strings(comparison, alignment)
        comparison.run()
        report_effect(comparison.report, alignment, self.contents, changed_names)
        comparison.report.alerts += alerts_for_references_left_behind(alignment)
        return comparison

    def _name_parts(self, sheet: SheetAlignment) -> None:
        """Give both versions of a sheet one name, by which relationships then lead to either."""
        name = next(f"sheet {tab.name!r}" for tab in (sheet.new, sheet.old) if tab)
        for version, tab in ((self._comparison.old, sheet.old), (self._comparison.new, sheet.new)):
            if tab:
                version.aliases[PART][tab.part] = name
                version.accounted_for.add(tab.part)
                if not (sheet.old and sheet.new):
                    version.unpaired.add(name)

    def _compare_sheets(self, sheet: SheetAlignment) -> None:
        comparison, old, new = self._comparison, sheet.old, sheet.new
        if new is None:
            if old:
                comparison.add(_address(old), "structure", None, _deletion(old))
                comparison.old.accounted_for |= comparison.old.owned_by(old.part)
            return
        for before, after in _structural_changes(sheet, new):
            comparison.add(_address(new), "structure", before, after)
        had = _entry_properties(comparison.old, old) if old else {}
        for change in property_changes(had, _entry_properties(comparison.new, new)):
            comparison.add(_address(new), *change)
        if new.content:
            self._compare_worksheets(sheet, new, new.content)
        elif old:
            comparison.compare_parts(old.part, new.part, "", _address(new))
        else:
            _report_new_chart_sheet(comparison, new)

    def _compare_worksheets(self, sheet: SheetAlignment, tab: Tab, content: SheetContent) -> None:
        comparison, parts = self._comparison, None
        new = Side(comparison.new, tab.part, content, self._formats[1])
        if sheet.old and sheet.old.content:
            old = Side(comparison.old, sheet.old.part, sheet.old.content, self._formats[0])
            parts = PartPair(old.part, new.part, comparison, None)
        else:
            old = Side(new.version, new.part, content.blank(), new.formats)
        is_added = parts is None
        pair = SheetPair(
            comparison, self.alignment, old, new, sheet.layout, is_added, sheet.results
        )
        if parts:
            containers.compare_content_types(parts)
        if parts and _is_untouched(pair, parts):
            for side in (old, new):
                side.version.accounted_for |= side.version.owned_by(side.part)
            self.contents.append((pair, ContentChanges()))
        else:
            self.contents.append((pair, _compare_grids(pair)))
            compare_frames(pair, parts)


def _only_marks_new_spills(old: Package, new: Package) -> bool:
    """Return whether the cell metadata is new, and just says that some formulas spill."""
    had, has = (each.related(each.main, "sheetMetadata") for each in (old, new))
    if had or len(has) != 1 or not is_xml(new, has[0]):
        return False
    with suppress(UnreadableFile):
        is_usual = is_metadata_of_spills(Version(new, MARKUP).root(has[0]))
        return is_usual and any(each.is_dynamic for each in new.view(FormulaGraph).blocks)
    return False


def _is_untouched(sheet: SheetPair, parts: PartPair) -> bool:
    """Return whether a sheet, what it leads to and all that it refers to are as they were."""
    alignment = sheet.alignment
    if alignment.moves_references or sheet.new.content.cells:
        return False
    has_same_styles = have_same_parts(alignment.old, alignment.new, "styles")
    return has_same_styles and parts.has_same_bytes and parts.has_same_relationships()


def _compare_grids(sheet: SheetPair) -> ContentChanges:
    report_layout(sheet)
    changes = compare_contents(sheet)
    compare_formatting(sheet)
    compare_rows_and_columns(sheet)
    return changes


def _address(tab: Tab) -> Address:
    return Address.of(Sheet(tab.name))


def _structural_changes(sheet: SheetAlignment, new: Tab) -> Iterator[tuple[str | None, str]]:
    if sheet.old is None:
        yield None, f"{'sheet' if new.content else 'chart sheet'} {new.name!r} added"
        return
    if sheet.old.name != new.name:
        yield f"sheet {sheet.old.name!r}", f"sheet renamed to {new.name!r}"
    if sheet.is_moved:
        was, now = (list(each.book.parts).index(each.name) + 1 for each in (sheet.old, new))
        yield None, f"sheet {was} {new.name!r} moved to {now}"


def _report_new_chart_sheet(comparison: Comparison, tab: Tab) -> None:
    """Show a new sheet's chart or, if it is some other kind of sheet without cells, its XML."""
    version, address = comparison.new, _address(tab)
    root = version.root(tab.part)
    if root.name != "x:chartsheet":
        comparison.add(address, "other", None, phrases.as_xml(root))
    for each in filter(version.is_owned, version.package.relationships(tab.part)):
        if each.type == "drawing":
            compare_drawings(comparison, None, each, address)
        else:
            comparison.compare_related(None, each, address)


def _deletion(tab: Tab) -> str:
    """Say that a sheet was deleted, with its size and how it began."""
    phrase = f"sheet {tab.name!r} deleted"
    if tab.content is None or not (rows := sorted(tab.content.xml_rows)):
        return phrase
    tab.content.read(rows[:_ROWS_SHOWN_OF_A_DELETED_SHEET])
    cells = [
        cell_in_a_list(row, column, entry)
        for row, entries in tab.content.cells.items()
        for column, entry in entries.items()
        if not entry.is_blank
    ]
    beginning = f", beginning {', '.join(cells)}" if cells else ""
    return f"{phrase}, with {counted(len(rows), 'row')}{beginning}"


def _entry_properties(version: Version, tab: Tab) -> Properties:
    node = version.root(version.package.main, tab.entry)
    node.claim_attribute("name")
    node.claim_attribute("r:id")
    return content_properties(node)


def _compare_with_overlays(parts: PartPair) -> None:
    """Compare parts that refer to formats, which may differ though the parts' bytes do not."""
    old, new = parts.comparison.old, parts.comparison.new
    if parts.has_same_bytes and old.aliases[DXF] != new.aliases[DXF]:
        Pair(old.root(parts.old), new.root(parts.new), parts.comparison, parts.topic).compare()
    else:
        parts.compare_trees()
