"""Adds, hides, removes, renames and moves sheets, until a workbook has those of another."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import count

from functions.documents.errors import CannotEdit
from functions.documents.workbook.areas import sheet_name_error
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.structure.sheets import operations, tabs
from ontology.errors import brief

_VISIBLE = "visible"


@dataclass(frozen=True)
class SheetChanges:
    """What was done to the list of a workbook's sheets."""

    kept: Mapping[str, str]
    """The new name of each sheet that is in both versions."""
    removed: Sequence[str]
    order: Sequence[str]
    charts: Set[str]
    """The sheets that are just a chart."""
    states: Mapping[str, str]
    """The new state of each sheet that was hidden or shown, by its new name."""

    @classmethod
    def between(cls, base: Book, edited: Book, kept: Mapping[str, str]) -> "SheetChanges":
        for name in edited.parts.keys() - base.parts.keys():
            if error := sheet_name_error(name):
                raise CannotEdit(
                    f"The name of the new sheet {brief(name)} {error}. Set another title."
                )
        had = {kept[name]: state for name, state in states_of(base).items() if name in kept}
        states = {
            x: state for x, state in states_of(edited).items() if state != had.get(x, _VISIBLE)
        }
        removed = [each for each in base.parts if each not in kept]
        return cls(kept, removed, list(edited.parts), edited.parts.keys() - edited.sheets, states)

    def carry(self, editor: BookEditor) -> list[str]:
        """Make these changes in a workbook, and return notes. The new sheets are empty."""
        names, notes = dict(self.kept), []
        for name in self.order:
            if name not in self.kept.values():
                names[free := _free_name(editor.book, name)] = name
                notes += operations.add(editor, free, is_chart=name in self.charts)
        for name, new in names.items():
            if new in self.states:
                editor.book.package.changed(editor.book.package.main)
                tabs.entries(editor.book)[name].set("state", self.states[new])
        notes += operations.remove(editor, self.removed)
        notes += operations.rename(editor, names)
        notes += operations.move(editor, _with_unknown(list(self.order), editor.book))
        if self.states:
            tabs.select_visible(editor.book)
        return notes


def states_of(book: Book) -> dict[str, str]:
    """Return whether each sheet is "visible", "hidden" or "veryHidden"."""
    return {name: each.get("state", _VISIBLE) for name, each in tabs.entries(book).items()}


def _free_name(book: Book, name: str) -> str:
    """Return a name for a new sheet to have until the one that has its own is renamed."""
    taken = {each.casefold() for each in tabs.entries(book)}
    names = (f"New sheet {number}" if number else name for number in count())
    return next(each for each in names if each.casefold() not in taken)


def _with_unknown(order: list[str], book: Book) -> list[str]:
    """Add to an order of sheets those that only this workbook has, each at its present index."""
    for index, name in enumerate(tabs.entries(book)):
        if name not in order:
            order.insert(index, name)
    return order
