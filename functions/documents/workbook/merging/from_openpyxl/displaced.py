"""Finds the cells that moved in other ways than by the insertion or deletion of whole lines."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

from functions.documents.workbook.aligning.contents import SheetContent, Stored
from functions.documents.workbook.axes import Layout
from functions.documents.workbook.formulas.shifting import wrapped

At: TypeAlias = tuple[int, int]
"""A row and a column, or a distance in rows and columns."""

_MOST_DISTANCES = 3


class Content(NamedTuple):
    """What was typed into a cell."""

    formula: str | None
    value: Stored = None


Contents: TypeAlias = Mapping[At, Content]


class DisplacedCells:
    """The cells of a sheet whose content has turned up elsewhere than `layout` says.

    Each is known by its place in the old version.
    """

    def __init__(
        self, old: SheetContent, new: SheetContent, layout: Layout, *, is_sorted: bool
    ) -> None:
        self.sheet, self.layout = new.name, layout
        self.had, self.has = contents_of(old), contents_of(new)
        self._homes = {at: home for at in self.had if (home := layout.new_place(*at))}
        expected = {home: self.had[at] for at, home in self._homes.items()}
        left = {at: content for at, content in expected.items() if self.has.get(at) != content}
        came = {at: content for at, content in self.has.items() if expected.get(at) != content}
        self.distances = self._find_distances(left, came) if left else {}
        """How far each is from where it should be."""
        is_permuted = self.distances and _is_permutation(left, came, expected, self.has)
        self.taken = set() if is_permuted else set(self._taken_away(is_sorted))
        """Those that were moved, rather than copied and then written over."""

    def new_place(self, at: At) -> At:
        return plus(self._homes[at], self.distances[at])

    def _find_distances(self, left: Contents, came: Contents) -> dict[At, At]:
        found = _distances(left, came)
        # `move_range` may have translated the formulas, as if they were copied.
        vacated = {at: x for at, x in left.items() if x.formula and at not in self.has}
        if vacated.keys() - found.keys():
            found = _distances(_as_copied(vacated), _as_copied(came)) | found
        return {at: found[home] for at, home in self._homes.items() if home in found}

    def _taken_away(self, is_sorted: bool) -> Iterator[At]:
        """Yield those that left a blank, and the blocks that slid along over their own places."""
        blocks = defaultdict(list)
        for at, distance in self.distances.items():
            blocks[distance].append(at)
        filled = set(self._homes.values())
        for block in blocks.values():
            homes, places = {self._homes[at] for at in block}, set(map(self.new_place, block))
            # Numbers alone may have been counted up, as when 1, 2, 3 become 2, 3, 4.
            has_numbers_only = all(isinstance(self.had[at].value, float) for at in block)
            is_telling = not has_numbers_only or not filled.issuperset(places)
            has_slid = is_telling and not is_sorted and not homes.isdisjoint(places)
            yield from (at for at in block if has_slid or self._homes[at] not in self.has)


def contents_of(sheet: SheetContent) -> dict[At, Content]:
    """Return what is in each filled cell of the rows that have been read."""
    return {
        (number, column): Content(entry.formula) if entry.formula else Content(None, entry.value)
        for number, row in sheet.cells.items()
        for column, entry in row.items()
        if not entry.is_blank
    }


def plus(at: At, distance: At) -> At:
    return at[0] + distance[0], at[1] + distance[1]


def _is_permutation(left: Contents, came: Contents, had: Contents, has: Contents) -> bool:
    """Return whether contents only changed rows within a list, as they do when it is sorted."""
    columns = {column for _, column in left}
    lost, gained = (Counter((at[1], x) for at, x in each.items()) for each in (left, came))
    before, after = ({row for row, column in each if column in columns} for each in (had, has))
    return before == after and not lost - gained


def _distances(left: Contents, came: Contents) -> dict[At, At]:
    """Return how far the contents that left their places went. The unique ones show the way."""
    sources, destinations = _unique(left), _unique(came)
    distances = {
        (row, column): plus(destinations[content], (-row, -column))
        for content, (row, column) in sources.items()
        if content in destinations
    }
    usual = [each for each, _ in Counter(distances.values()).most_common(_MOST_DISTANCES)]
    by_row = {row: [distance] for (row, _), distance in distances.items()}
    for at in left.keys() - distances.keys():
        for distance in by_row.get(at[0], []) + usual:
            if came.get(plus(at, distance)) == left[at]:
                distances.setdefault(at, distance)
    return distances


def _unique(contents: Contents) -> dict[Content, At]:
    counts = Counter(contents.values())
    return {content: at for at, content in contents.items() if counts[content] == 1}


def _as_copied(contents: Contents) -> dict[At, Content]:
    """Return the formulas among some contents, each as it would be if it was copied to A1."""
    return {
        (row, column): Content(wrapped(content.formula, 1 - row, 1 - column))
        for (row, column), content in contents.items()
        if content.formula
    }
