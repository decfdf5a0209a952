"""Merges all that a workbook has outside its rows, such as names, rules, tables and drawings."""

from collections.abc import Iterator
from contextlib import contextmanager

from functions.documents.addresses import Address
from functions.documents.compare.versions import Version
from functions.documents.merging.meanings import meaning_of_part
from functions.documents.merging.trees import TreeMerger
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, remove, serialise, tag_of
from functions.documents.workbook.area_index import Areas
from functions.documents.workbook.areas import Area, Sheet
from functions.documents.workbook.book import Book
from functions.documents.workbook.checking.frame import overlaps
from functions.documents.workbook.grid import Grid
from functions.documents.workbook.merging.combining.markup import tree_merger
from functions.documents.workbook.merging.combining.merge import Merge
from functions.documents.workbook.merging.combining.rules import combine_rules, remove_rules
from functions.documents.workbook.merging.combining.tables import combine_tables
from functions.documents.workbook.merging.features import schema
from functions.documents.workbook.merging.features.elements import pop_children
from functions.documents.workbook.merging.versions import Trio
from functions.documents.workbook.structure.table_parts import remove_tables
from functions.documents.workbook.tables import Table

_MERGED_APART = ("cols", "legacyDrawing", "tableParts")
_PARTS_MERGED_APART = ("comments", "vmlDrawing", "table")
_OF_THE_CELLS = ("worksheet", "chartsheet", "styles", "sheetMetadata")


def combine_frames(merge: Merge) -> None:
    """Carry the source's changes to the workbook's own part, and to each sheet's."""
    base, source = _without_rows(merge.base), _without_rows(merge.source)
    three_way = merge.three_way.with_copies(base, source)
    trees, before = tree_merger(merge, three_way), merge.target.package.snapshot()
    three_way.carrier.counterparts |= {
        x: merge.target.parts[n] for n, x in merge.source.parts.items()
    }
    changed = [each for each in merge.source.parts if _is_changed(merge, trees, each)]
    removed: list[Table] = []
    for sheet in changed:
        with _rows_set_aside(merge.target, sheet):
            removed += combine_tables(merge, trees, sheet)
            _combine_sheet(merge, trees, sheet)
            three_way.carrier.drop_unused()
    _combine_workbook(merge, trees)
    three_way.carrier.drop_unused()
    if merge.target.package.differs_from(Package(before)):
        merge.editor.reload()
    if removed:
        remove_tables(merge.target, removed)
        merge.editor.reload()
    for sheet in changed:
        _refresh_charts(merge, sheet)
    for sheet in merge.source.sheets:
        _check_merged_ranges(merge, sheet)


def _without_rows(book: Book) -> Package:
    """Return a copy of a workbook whose sheets have no rows, and so are quick to parse."""
    package = book.package.copy()
    for sheet in book.sheets:
        package.write(book.parts[sheet], serialise(book.grid(sheet).frame))
    return package


@contextmanager
def _rows_set_aside(book: Book, sheet: str) -> Iterator[None]:
    """Leave a sheet's part without its rows for a while. `book` is then stale."""
    if sheet not in book.sheets:
        yield
        return
    package, old = book.package, book.grid(sheet)
    package.write(old.part, serialise(old.frame))
    yield
    new = Grid(package, old.part)
    new.replace_rows(old.rows)
    new.save()


def _is_changed(merge: Merge, trees: TreeMerger, sheet: str) -> bool:
    had = meaning_of_part(trees.base, merge.base.parts[sheet])
    return had != meaning_of_part(trees.source, merge.source.parts[sheet])


def _combine_sheet(merge: Merge, trees: TreeMerger, sheet: str) -> None:
    versions = Trio(trees.base, trees.source, trees.target)
    parts = Trio(*(each.parts[sheet] for each in merge.books))
    had, has = (
        len(x.package.related(n, "pivotTable")) for x, n in zip(versions[:2], parts, strict=False)
    )
    if has > had:
        merge.three_way.cannot_carry(Address.of(Sheet(sheet)), "a new pivot table")
        return
    frames = Trio(*(x.package.changed(part) for x, part in zip(versions, parts, strict=True)))
    combine_rules(merge, trees, sheet, Trio(*map(Version.root, versions, parts)))
    for frame in frames[:2]:
        remove_rules(frame)
        pop_children(frame, *_MERGED_APART)
    trees.merge(*map(Version.root, versions, parts))
    trees.parts.merge_related(*parts, skip=_PARTS_MERGED_APART)
    _show_frozen_rows(frames)
    _count_entries(frames.target)


def _combine_workbook(merge: Merge, trees: TreeMerger) -> None:
    versions = Trio(trees.base, trees.source, trees.target)
    parts = Trio(*(each.package.main for each in versions))
    for version in versions[:2]:
        pop_children(version.package.changed(version.package.main), "sheets")
    trees.merge(*map(Version.root, versions, parts))
    trees.parts.merge_related(*parts, skip=_OF_THE_CELLS)
    _count_entries(merge.target.root)
    had, has = ({each[:3] for each in book.names} for book in (merge.base, merge.source))
    merge.editor.affect_readers_of(name for name, _, _ in had ^ has)


def _count_entries(root: Element) -> None:
    """Bring the counts of the lists up to date, and remove the empty ones, which Excel repairs."""
    for each in list(
        root.iter(*(f"{{*}}{tag}" for tag in {*schema.LISTS, "tableParts", "extLst"}))
    ):
        if len(each) == 0:
            remove(each)
        elif tag_of(each) in (*schema.COUNTED, "tableParts"):
            each.set("count", str(len(each)))


def _show_frozen_rows(frames: Trio[Element]) -> None:
    """Scroll as the source does if it froze panes, since Excel freezes the rows in view."""
    old, new, view = (each.find("{*}sheetViews/{*}sheetView") for each in frames)
    if new is None or view is None or new.find("{*}pane") is None:
        return
    if old is None or old.find("{*}pane") is None:
        view.set("topLeftCell", new.get("topLeftCell", "A1"))


def _refresh_charts(merge: Merge, sheet: str) -> None:
    package = merge.target.package
    for drawing in package.related(merge.target.parts[sheet], "drawing"):
        for chart in package.related(drawing, "chart"):
            merge.editor.affect_chart(chart)


def _check_merged_ranges(merge: Merge, sheet: str) -> None:
    """Record a conflict where the source's new merged range meets the target's, or its value."""
    had, has = (set(each.grid(sheet).merged) for each in (merge.base, merge.source))
    if not (new := has - had):
        return
    three_way = merge.three_way
    for one, other in overlaps(merge.target.grid(sheet).merged):
        if one in new or other in new:
            own, rival = (one, other) if one in new else (other, one)
            three_way.conflict(merge.address_of(sheet, own), f"{own} merged", f"{rival} merged")
    covers, rows = Areas(new), sorted({row for area in new for row in area.rows})
    known = {(x.place, x.text) for book in merge.books[:2] for x in book.cells(sheet, rows)}
    for cell in merge.target.cells(sheet, rows):
        cover = covers.at(cell.row, cell.column)
        if cover and cover.top_left != cell.place[1:] and (cell.place, cell.text) not in known:
            reason = "one wrote in it, and the other merged it with other cells"
            address = merge.address_of(sheet, Area.of_cell(cell.row, cell.column))
            three_way.conflict(address, f"{cover} merged", cell.text, reason)
