"""Records those of a helper's changes to a workbook that may affect results."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

from functions.documents.workbook.areas import Place

NewPlace: TypeAlias = Callable[[Place], Place | None]
"""Returns where a cell is after a change of structure, or None if it is gone."""


@dataclass
class Changes:
    """The changes that may affect results. All places are as the workbook now has them."""

    written: set[Place] = field(default_factory=set)
    """The cells that were given a value or a formula, or were emptied."""
    affected: set[Place] = field(default_factory=set)
    """Cells that nobody wrote, but whose values may differ."""
    grown_tables: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    """The defined names and tables that were added, changed or removed, case-folded."""
    sheets_with_hidden_rows: set[str] = field(default_factory=set)
    """The sheets on which rows were hidden or shown."""
    rearranged_sheets: set[str] = field(default_factory=set)
    """The sheets on which cells went to other rows or columns."""
    charts: set[str] = field(default_factory=set)
    """The parts of the charts that are new, or show other cells."""
    moves: list[NewPlace] = field(default_factory=list)
    has_changed_formulas: bool = False
    affects_everything: bool = False

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def is_structural(self) -> bool:
        """Whether more changed than the contents of cells and the lengths of tables."""
        return bool(self.moves or self.names or self.sheets_with_hidden_rows)

    @property
    def may_move_ranges(self) -> bool:
        """Whether a chart may show other values, though none of the changed cells is among them."""
        return self.is_structural or bool(self.grown_tables) or self.affects_everything

    def move(self, new_place: NewPlace) -> None:
        """Record a change of structure, and give the cells recorded so far their new places."""
        self.written = {new for old in self.written if (new := new_place(old))}
        self.affected = {new for old in self.affected if (new := new_place(old))}
        for sheets in (self.rearranged_sheets, self.sheets_with_hidden_rows):
            sheets.update([new[0] for old in sheets if (new := new_place((old, 1, 1)))])
        self.moves.append(new_place)

    def add(self, later: "Changes") -> None:
        """Add those of some later changes that the engine needs to know."""
        for new_place in later.moves:
            self.move(new_place)
        self.written |= later.written
        self.grown_tables |= later.grown_tables
        self.names |= later.names
        self.sheets_with_hidden_rows |= later.sheets_with_hidden_rows
        self.has_changed_formulas |= later.has_changed_formulas
