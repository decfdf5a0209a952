"""Fills the tags in a workbook's cells."""

import re
from itertools import groupby

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element
from functions.documents.paragraphs.runs import Runs, overwrite
from functions.documents.templates.frames import Frame
from functions.documents.templates.jinja import (
    Context,
    cell_value,
    evaluated,
    explaining,
    loop_in,
    only_placeholder,
)
from functions.documents.templates.strings import fill_string
from functions.documents.templates.tags import TAG_START, WHOLE_TAG, tags_in
from functions.documents.workbook.areas import Place
from functions.documents.workbook.book import Cell
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.strings import rewritten, text_of
from functions.documents.workbook.structure.repeating import repeat_row
from ontology.errors import InvalidValue, listing

_END_OF_LOOP = re.compile(r"\{%\s*tr\s+endfor")
_ASSIGNMENT = re.compile(r"set\s+(\w+)\s*=(.*)", re.DOTALL)


def fill_cells(package: Package, context: Context) -> list[str]:
    """Fill every cell that has a tag, in reading order, and return notes for the caller."""
    editor = package.view(BookEditor)
    variables = dict(context)
    sheets = {name: _Sheet(editor, name) for name in editor.book.sheets}
    for sheet in sheets.values():
        sheet.fill(variables)
    notes = [*(note for sheet in sheets.values() for note in sheet.notes), *editor.finish()]
    unfilled = [place for sheet in sheets.values() for place in sheet.unfilled]
    for name, sheet in sheets.items():
        frame = Frame(editor.book, name)
        for row, contexts in sheet.loops.items():
            frame.repeat_links(row, contexts)
        frame.fill(variables)
        unfilled += frame.unfilled()
    if unfilled:
        notes.append(
            f"The tags in {listing(unfilled, 10)} were left, since fill does not reach there. "
            "Put such a tag in a cell that the formula reads, and rename a sheet with rename_sheet."
        )
    return notes


class _Sheet:
    """The cells of one sheet of a template. A `Cell` here has its place in the template."""

    def __init__(self, editor: BookEditor, name: str) -> None:
        self._editor, self._name = editor, name
        self._added = 0
        """How many rows the loops have inserted so far."""
        self.loops: dict[int, list[Context]] = {}
        """The context of each copy of a repeated row, by the new number of the first copy."""
        self.notes: list[str] = []
        self.unfilled: list[str] = []

    def fill(self, variables: dict[str, object]) -> None:
        """Fill its tags, and add the variables that they set to `variables`."""
        cells = self._editor.book.cells(self._name)
        tagged = [each for each in cells if _has_tag(each) or _formula_has_tag(each)]
        self.unfilled += [f"the formula at {x.address}" for x in tagged if not x.is_text]
        if end := next((x for x in tagged if x.is_text and _END_OF_LOOP.search(x.text)), None):
            raise InvalidValue(
                f"{end.address} has {{%tr endfor %}}, but a loop in a workbook repeats only its "
                "own row. Remove that tag, and put {%tr for x in xs %} in the row to repeat."
            )
        for number, group in groupby(filter(_has_tag, tagged), lambda cell: cell.row):
            row, first = list(group), number + self._added
            if loops := [loop for each in row if (loop := loop_in(each.text, "tr"))]:
                self.loops[first] = self._repeat(row, first, loops[0], variables)
                continue
            for cell in row:
                variables |= _fill(self._editor, cell, (self._name, first, cell.column), variables)

    def _repeat(
        self, tagged: list[Cell], first: int, loop: re.Match[str], context: Context
    ) -> list[Context]:
        """Write a row once for each item of its loop, and return the context of each.

        With no items the row is left empty, so that what refers to it still can.
        """
        editor, sheet = self._editor, self._name
        with explaining(str(tagged[0].address), context):
            contexts = [{**context, loop[1]: item} for item in evaluated(loop[2], context)]
        if len(contexts) > 1:
            self.notes += repeat_row(editor, sheet, first, len(contexts) - 1)
            self._added += len(contexts) - 1
        row, templates = list(editor.book.cells(sheet, [first])), {x.column: x for x in tagged}
        if not contexts:
            for cell in row:
                editor.put(cell.place, None)
        for number, variables in enumerate(contexts, first):
            for cell in row:
                if template := templates.get(cell.column):
                    variables |= _fill(editor, template, (sheet, number, cell.column), variables)
                elif number > first:
                    editor.fill_down(cell, number)
        return list(contexts)


def _has_tag(cell: Cell) -> bool:
    return cell.is_text and bool(TAG_START.search(cell.text))


def _formula_has_tag(cell: Cell) -> bool:
    return cell.formula is not None and bool(WHOLE_TAG.search(cell.formula.text or ""))


def _fill(editor: BookEditor, cell: Cell, place: Place, context: Context) -> Context:
    """Write a cell's filled text to a place, and return the variables that it sets.

    A cell that is one placeholder gets the value itself, so that a number stays one.
    """
    where, text = str(cell.address), cell.text
    if loop := loop_in(text, "tr"):
        text = text[: loop.start()] + text[loop.end() :]
    if expression := only_placeholder(text, where):
        with explaining(where, context):
            value = cell_value(expression, context)
        editor.put(place, value)
        return {}

    def fill(string: Element) -> None:
        if loop:
            overwrite(Runs(string).spans(*loop.span()), "")
        fill_string(string, context, where)

    filled = rewritten(cell.as_string(), fill)
    if text_of(filled):
        editor.put_string(place, filled)
    else:
        editor.put(place, None)
    return _assignments(text, context, where)


def _assignments(text: str, context: Context, where: str) -> Context:
    """Return the variables that a cell sets outside any block, which later cells may use."""
    variables: dict[str, object] = {}
    depth = 0
    for _, _, tag in tags_in(text, where):
        if tag.opens_block:
            depth += 1
        elif tag.keyword.startswith("end"):
            depth -= 1
        elif depth == 0 and not tag.is_value and (assignment := _ASSIGNMENT.fullmatch(tag.source)):
            with explaining(where, context):
                variables[assignment[1]] = evaluated(assignment[2], {**context, **variables})
    return variables
