"""Finds circular references."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator

from functions.documents.workbook.areas import Place
from functions.documents.workbook.formulas.dependencies import Dependencies


def circular_among(dependencies: Dependencies, places: Iterable[Place]) -> set[Place]:
    """Return at least one formula of each circular reference that passes only through these."""
    return _Search(dependencies, places).run()


class _Search:
    """A depth-first search that finishes each formula once, however many ranges hold it."""

    def __init__(self, dependencies: Dependencies, places: Iterable[Place]) -> None:
        self._dependencies = dependencies
        self._places = sorted(places)
        # The rows are negative, so that those at the top, which finish first, are last in a list.
        self._unfinished: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for sheet, row, column in reversed(self._places):
            self._unfinished[sheet][column].append(-row)

    def run(self) -> set[Place]:
        circular, started = set(), set()
        for first in self._places:
            if first in started:
                continue
            started.add(first)
            path = [(first, self._unfinished_inputs(first))]
            while path:
                place, inputs = path[-1]
                following = next(inputs, None)
                if following and following not in started:
                    started.add(following)
                    path.append((following, self._unfinished_inputs(following)))
                    continue
                if following:  # It was started and is not finished, so it is on the path.
                    circular.add(place)
                self._finish(path.pop()[0])
        return circular

    def _unfinished_inputs(self, place: Place) -> Iterator[Place]:
        if (block := self._dependencies.block_at(place)) is None:
            return
        for each in self._dependencies.blocks[block].ranges:
            top, left, bottom, right = each.filled_down(place[1] - block.top)
            by_column = self._unfinished[each.sheet]
            columns = range(left, right + 1) if right - left < len(by_column) else list(by_column)
            for column in columns:
                rows = by_column.get(column, []) if left <= column <= right else []
                while (index := bisect_left(rows, 1 - top)) and -rows[index - 1] <= bottom:
                    yield each.sheet, -rows[index - 1], column

    def _finish(self, place: Place) -> None:
        sheet, row, column = place
        rows = self._unfinished[sheet][column]
        del rows[bisect_left(rows, -row)]
