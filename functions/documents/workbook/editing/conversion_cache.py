"""Recognises a formula that is the one above it filled down, so that it is not parsed again."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property

from functions.documents.opc.package import Package
from functions.documents.workbook.areas import Area, Place
from functions.documents.workbook.formulas import StoredFormula
from functions.documents.workbook.formulas.shifting import filled_down


@dataclass
class _Original:
    row: int
    text: str
    stored: StoredFormula

    @cached_property
    def text_below(self) -> Callable[[int], str]:
        return filled_down(self.text)

    @cached_property
    def stored_below(self) -> Callable[[int], str]:
        return filled_down(self.stored.text)


class ConversionCache:
    """Remembers the formula that was last converted in each column. Get it with `package.view`."""

    def __init__(self, package: Package) -> None:
        self._originals: dict[Hashable, _Original] = {}

    def converted(
        self, place: Place, text: str, setting: Hashable, convert: Callable[[], StoredFormula]
    ) -> StoredFormula:
        """Return `convert()`. `setting` is all that it depends on besides the text and the cell."""
        if ".:" in text:  # Only a stored formula can be filled down if it trims a range.
            return convert()
        sheet, row, column = place
        original = self._originals.get(key := (sheet, column, setting))
        if original and row > original.row and original.text_below(row - original.row) == text:
            array = original.stored.array and Area.of_cell(row, column)
            copy = original.stored_below(row - original.row)
            return replace(original.stored, text=copy, array=array)
        self._originals[key] = _Original(row, text, stored := convert())
        return stored
