"""Refuses moves of cells that left references behind, and are no insertion or deletion."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from functions.documents.errors import CannotEdit
from functions.documents.workbook.aligning.axes import ByPlace, Layout
from functions.documents.workbook.aligning.contents import Entry, SheetContent
from functions.documents.workbook.areas import address_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.references import Reference, reference_of
from functions.documents.workbook.formulas.shifting import shifted
from functions.documents.workbook.formulas.tokens import Kind, tokenize
from functions.documents.workbook.structure.mapping import sheet_of
from ontology.errors import brief

_At: TypeAlias = tuple[int, int]
"""A row and a column, or a distance in rows and columns."""

_MOST_DISTANCES = 3


class _Formula(NamedTuple):
    label: str
    text: str
    sheet: str | None
    at: _At | None = None


class StrayCells:
    """The cells of a sheet whose content has turned up elsewhere than `layout` says."""

    def __init__(
        self, old: SheetContent, new: SheetContent, layout: Layout, *, is_sorted: bool
    ) -> None:
        self.sheet, self.layout = old.name, layout
        self._had, self.now = _contents(old.cells), _contents(new.cells)
        self._homes = {at: home for at in self._had if (home := layout.new_place(*at))}
        self.distances = self._find_distances()
        self.displaced = {at: self._had[at][1] for at in self.distances if self._had[at][0]}
        """The text of each formula among them."""
        self.taken = set(self._taken_away(is_sorted))
        """Those that were moved, rather than copied and then written over."""

    def new_place(self, at: _At) -> _At:
        return _plus(self._homes[at], self.distances[at])

    def moved_together(self, one: _At, other: _At) -> bool:
        return self.distances.get(one) == self.distances.get(other)

    def _find_distances(self) -> dict[_At, _At]:
        """Return how far each is from where it should be. Unique contents show the way."""
        had, has = self._had, self.now
        left = {at: had[at] for at, home in self._homes.items() if has.get(home) != had[at]}
        expected = {home: self._had[at] for at, home in self._homes.items()}
        came = {at: content for at, content in self.now.items() if expected.get(at) != content}
        sources, destinations = _unique(left), _unique(came)
        distances = {
            at: _minus(destinations[content], self._homes[at])
            for content, at in sources.items()
            if content in destinations
        }
        usual = [each for each, _ in Counter(distances.values()).most_common(_MOST_DISTANCES)]
        by_row = {row: [distance] for (row, _), distance in distances.items()}
        for at in left.keys() - distances.keys():
            for distance in by_row.get(at[0], []) + usual:
                if came.get(_plus(self._homes[at], distance)) == left[at]:
                    distances.setdefault(at, distance)
        return distances

    def _taken_away(self, is_sorted: bool) -> Iterator[_At]:
        """Yield those that left a blank, and the blocks that slid along over their own places."""
        blocks = defaultdict(list)
        for at, distance in self.distances.items():
            blocks[distance].append(at)
        filled = set(self._homes.values())
        for block in blocks.values():
            homes, places = {self._homes[at] for at in block}, set(map(self.new_place, block))
            # Numbers alone may have been counted up, as when 1, 2, 3 become 2, 3, 4.
            is_telling = any(isinstance(self._had[at][1], str) for at in block) or places - filled
            has_slid = is_telling and not is_sorted and not homes.isdisjoint(places)
            yield from (at for at in block if has_slid or self._homes[at] not in self.now)


def check_references(base: Book, edited: Book, strays: Mapping[str, StrayCells]) -> None:
    """Refuse if an untouched formula or name still refers to the old place of a stray cell."""
    for cells in strays.values():
        _check_displaced(cells)
    if emptied := [each for each in strays.values() if each.taken]:
        layouts = {sheet: cells.layout for sheet, cells in strays.items()}
        for formula in _untouched(base, edited, layouts):
            for cells in emptied:
                _check_untouched(formula, cells)


def _check_displaced(cells: StrayCells) -> None:
    """Refuse a formula that moved together with a cell that it reads."""
    for at, formula in cells.displaced.items():
        for reference in _references(str(formula), cells.sheet, cells.sheet):
            for corner in _corners(reference):
                if cells.moved_together(at, corner):
                    where = address_of(cells.sheet, *cells.new_place(at))
                    raise _refusal(f"the formula at {where}", cells, corner)


def _check_untouched(formula: _Formula, cells: StrayCells) -> None:
    """Refuse a formula from one of whose ranges a cell was taken away."""
    for reference in _references(formula.text, formula.sheet, cells.sheet):
        for corner in cells.taken.intersection(_corners(reference)):
            area = cells.layout.new_area(reference.area)
            is_inside = area and area.holds(*cells.new_place(corner))
            if not is_inside and not _is_read_by_a_copy(formula, cells, corner):
                raise _refusal(formula.label, cells, corner)


def _is_read_by_a_copy(formula: _Formula, cells: StrayCells, corner: _At) -> bool:
    """Return whether a cell went to where a like formula reads it, as to another row of a list."""
    if formula.at is None or formula.sheet != cells.sheet:
        return False
    distance = cells.distances[corner]
    return cells.now.get(_plus(formula.at, distance)) == (
        True,
        f"={shifted(formula.text, *distance)}",
    )


def check_written_after(old: SheetContent, new: SheetContent, layout: Layout) -> None:
    """Refuse a new formula that reads only the row or the column from which its cell has moved."""
    known = {entry.formula for row in old.cells.values() for entry in row.values()}
    for (row, column), (is_formula, text) in _contents(new.cells).items():
        was = layout.inverse.new_place(row, column) if is_formula and text not in known else None
        if was is None or was == (row, column):
            continue
        if old.cells.get(was[0], {}).get(was[1], Entry()).formula is not None:
            continue
        corners = [x for each in _references(str(text), new.name, new.name) for x in each.corners]
        if was in (each[:2] for each in corners):
            continue  # It cannot have read its own cell.
        rows = {each.row for each in corners if not each.is_row_absolute}
        columns = {each.column for each in corners if not each.is_column_absolute}
        if rows == {was[0]} != {row} or (columns == {was[1]} != {column} and len(corners) > 1):
            raise CannotEdit(
                f"The formula {brief(text)} at {address_of(new.name, row, column)} seems to have "
                "been written before openpyxl moved its cell, and openpyxl moves no references. "
                "Write formulas after inserting and deleting, or do that with "
                "documents.insert_rows, delete_rows, insert_columns or delete_columns."
            )


def _refusal(where: str, cells: StrayCells, corner: _At) -> CannotEdit:
    old, new = (address_of(cells.sheet, *at) for at in (corner, cells.new_place(corner)))
    return CannotEdit(
        f"What was in {old} is now in {new}, but {where} still refers to its old place: openpyxl "
        "moves no references. Use documents.insert_rows, delete_rows, insert_columns, "
        "delete_columns or sort_rows, which do, or rewrite the references yourself. If they are "
        "meant to stay, write the cells with documents.set_cells."
    )


def _untouched(base: Book, edited: Book, layouts: Mapping[str, Layout]) -> Iterator[_Formula]:
    """Yield each formula of a cell or a name that is the same in both versions."""
    for sheet in edited.sheets:
        new_place = layouts.get(sheet, Layout()).new_place
        had = {new_place(*each[:2]): each.text for each in base.grid(sheet).formulas()}
        for row, column, _, text, *_ in edited.grid(sheet).formulas():
            if text == had.get((row, column)):
                label = f"the formula at {address_of(sheet, row, column)}"
                yield _Formula(label, text, sheet, (row, column))
    names = {each[:3] for each in base.names}
    for name in edited.names:
        if name[:3] in names and not name.name.startswith("_xlnm."):
            yield _Formula(f"the name {name.name}", name.formula, name.sheet)


def _references(formula: str, own_sheet: str | None, sheet: str) -> list[Reference]:
    """Return a formula's references to one sheet."""
    found = (reference_of(each) for each in tokenize(formula) if each.kind is Kind.REFERENCE)
    return [x for x in found if (sheet_of(x, own_sheet) or "").casefold() == sheet.casefold()]


def _corners(reference: Reference) -> list[_At]:
    return [(each.row, each.column) for each in reference.corners if each.row and each.column]


def _contents(cells: ByPlace[Entry]) -> dict[_At, tuple[bool, Hashable]]:
    """Return whether each filled cell holds a formula, and that formula or else its value."""
    return {
        (number, column): (entry.formula is not None, entry.formula or entry.value)
        for number, row in cells.items()
        for column, entry in row.items()
        if not entry.is_blank
    }


def _unique(contents: Mapping[_At, Hashable]) -> dict[Hashable, _At]:
    counts = Counter(contents.values())
    return {content: at for at, content in contents.items() if counts[content] == 1}


def _plus(at: _At, distance: _At) -> _At:
    return at[0] + distance[0], at[1] + distance[1]


def _minus(at: _At, other: _At) -> _At:
    return at[0] - other[0], at[1] - other[1]
