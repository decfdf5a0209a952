"""Checks that each side's edits have a certain place in the merge, and then moves the cells."""

from functions.documents.addresses import Address
from functions.documents.merging.three_way import NO_CERTAIN_PLACE, ThreeWay
from functions.documents.workbook.aligning.contents import SheetContent
from functions.documents.workbook.areas import Area, Cells, Sheet
from functions.documents.workbook.axes import ALL_COLUMNS, ALL_ROWS, Layout
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.merging.arranging.appending import double_appends
from functions.documents.workbook.merging.arranging.deletions import (
    check_deleted_cells,
    check_deleted_sheets,
)
from functions.documents.workbook.merging.arranging.doubts import check_places
from functions.documents.workbook.merging.arranging.plans import plan_layouts
from functions.documents.workbook.merging.arranging.references import check_references
from functions.documents.workbook.merging.arranging.sheets import plan_sheets
from functions.documents.workbook.merging.arranging.sides import Side, formats_of
from functions.documents.workbook.merging.arranging.tables import share_table_names
from functions.documents.workbook.merging.cells import differing_sheets
from functions.documents.workbook.merging.extents import AddedCells
from functions.documents.workbook.merging.features.overlaps import without
from functions.documents.workbook.merging.versions import Trio
from functions.documents.workbook.structure.moving import apply_layout
from functions.documents.workbook.structure.neighbours import format_columns, format_rows, model_row
from functions.documents.workbook.structure.sorting.dependents import Dependents
from functions.documents.workbook.structure.sorting.moving import move_rows
from functions.documents.workbook.structure.sorting.ranges import SortRange


class Arrangement:
    """The sheets and the layouts that a merge is to have. Making one records its conflicts."""

    def __init__(self, three_way: ThreeWay) -> None:
        self._three_way = three_way
        source, target = Side(three_way, is_source=True), Side(three_way, is_source=False)
        self._sheets = plan_sheets(source, target)
        self._layouts = {
            name: plan_layouts(sheet, target.sheets[name])
            for name, sheet in source.sheets.items()
            if name in target.sheets
        }
        """The layouts to give each version of a sheet in turn, by the base's name for it."""
        self.added = AddedCells()
        """The rows and columns that `make` has added."""
        self.is_possible = not three_way.has_failed
        """Whether the sheets and their rows and columns have a certain order."""
        self._check(source, target, {name: x.source for name, x in self._layouts.items()})
        self._check(target, source, {name: x.target for name, x in self._layouts.items()})

    def make(self) -> Trio[BookEditor]:
        """Arrange the target, and copies of the base and the source. Return their editors."""
        three_way = self._three_way
        packages = three_way.base.copy(), three_way.source.copy(), three_way.target
        editors = Trio(*(each.view(BookEditor) for each in packages))
        layouts = {self._sheets.base.kept[name]: x for name, x in self._layouts.items()}
        for version, editor in enumerate(editors):
            self._sheets[version].carry(editor)
            for sheet, plan in layouts.items():
                for layout in plan[version]:
                    _move_cells(editor, sheet, layout)
        for sheet, plan in layouts.items():
            for layout in plan.base:
                self.added.add(sheet, [*layout.inserted_rows, *layout.inserted_columns])
        share_table_names(editors, layouts)
        self._find_grown_tables(editors)
        self._separate_appended_rows(editors)
        return editors

    def address_of(self, sheet: str, area: Area) -> Address:
        """Return where some cells of the merge are in the base, if it has them."""
        old = next((old for old, new in self._sheets.base.kept.items() if new == sheet), sheet)
        corners: list[tuple[int, int] | None] = [area.top_left, (area.bottom, area.right)]
        for layout in reversed(self._layouts[old].base if old in self._layouts else []):
            corners = [each and layout.inverse.new_place(*each) for each in corners]
        first, last = corners
        if first and last:
            return Address.of(Cells(old, Area.of_cell(*first).joined(*last)))
        return Address.of(Cells(sheet, area))

    def _check(self, editor: Side, other: Side, layouts: dict[str, list[Layout]]) -> None:
        """Record the edits of one side that the other's changes leave with no certain place."""
        check_deleted_sheets(other, editor)
        for name in layouts:
            check_deleted_cells(other.sheets[name], editor.sheets[name])
            check_places(other.sheets[name], editor.sheets[name])
        check_references(editor, other, {editor.names[name]: x for name, x in layouts.items()})

    def _find_grown_tables(self, editors: Trio[BookEditor]) -> None:
        for old in editors.base.book.tables:
            for new in filter(None, (each.book.find_table(old.name) for each in editors[1:])):
                self.added.add(old.sheet, without([new.area], [old.area]))

    def _separate_appended_rows(self, editors: Trio[BookEditor]) -> None:
        base, source, target = (each.book for each in editors)
        keys = Trio(*(formats_of(each.package).key for each in (base, source, target)))
        appends = [
            append
            for old, new, rows in differing_sheets(base, source, keys.base, keys.source)
            for append in double_appends(
                Trio(old, new, SheetContent(target, new.name, keys.target)), rows
            )
        ]
        for append in appends:
            sheet = append.sheets.base.name
            self.added.add(sheet, [append.area])
            if append.make_room(editors.base, editors.source):
                self._three_way.note(
                    f"Both versions added rows to the list on {sheet}. All of them were kept, in "
                    f"rows {append.rows[0]} to {append.rows[-1]}."
                )
            else:
                self._three_way.conflict(
                    f"{Sheet(sheet)}, row {append.first}",
                    "rows added",
                    "rows added",
                    NO_CERTAIN_PLACE,
                )


def _move_cells(editor: BookEditor, sheet: str, layout: Layout) -> None:
    if layout.rows.reordered:
        _sort(editor, sheet, layout)
        return
    apply_layout(editor, sheet, layout, (), {})
    # New cells look like their neighbours, so that they take part in a change to those.
    grid = editor.book.grid(sheet)
    for new in layout.inserted_columns:
        if new.left > 1:
            format_columns(grid, new, new.left - 1, whole=new.rows == ALL_ROWS)
    for new in layout.inserted_rows:
        if model := model_row(editor.book, sheet, new):
            format_rows(editor, sheet, new, model, whole=new.columns == ALL_COLUMNS)
    editor.save()
    grid.save()


def _sort(editor: BookEditor, sheet: str, layout: Layout) -> None:
    moves = layout.rows.reordered
    editor.save()
    last_column = max((column for _, column, _ in editor.book.grid(sheet).cells(moves)), default=1)
    across = layout.across[: max(last_column + 1 - layout.across[0], 1)]
    area = Area(min(moves), across[0], max(moves), across[-1])
    cells = SortRange(sheet, area, None, list(area.rows))
    dependents = Dependents(editor.book, cells)
    dependents.affected.affect(editor)
    move_rows(editor, cells, moves, dependents.on_the_sheet)
