"""The parts of `replace` and `set_text` that change a workbook's cells."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from functions.documents.errors import CannotEdit
from functions.documents.opc.package import Package
from functions.documents.opc.xml import tag_of
from functions.documents.rewriting.replacer import Replacer
from functions.documents.rewriting.rewriter import Rewriter
from functions.documents.workbook.areas import Place, address_of
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.editing.texts import quoted_texts
from functions.documents.workbook.formulas.tokens import texts_in
from functions.documents.workbook.places import listed
from functions.documents.workbook.strings import rewritten, text_of
from ontology.errors import listing

_RULES = {"dataValidation": "a validation", "cfRule": "a conditional format"}

_Test = Callable[[str], bool]


class CellReplacing:
    """Replaces the matches in cells that hold text. Call `finish` when all else is replaced.

    A shared string is copied into its cell, since other cells may use it.
    """

    def __init__(self, package: Package, replacer: Replacer) -> None:
        self._editor, self._replacer = package.view(BookEditor), replacer
        self._values: list[Place] = []
        self._formulas: list[Place] = []
        # Formulas compare texts without regard to case.
        self._is_near = replacer.replacements.is_near
        for cell in self._editor.texts.cells_near(self._is_near):
            self._replace_in(cell)

    def finish(self) -> list[str]:
        """Update what depends on the cells, and return notes on the matches that were left."""
        if (self._values or self._formulas) and not any(self._replacer.counts.values()):
            where = listed(self._values + self._formulas)
            raise CannotEdit(f"The match at {where} is a number or a formula. Use set_cells.")
        notes = list(
            _notes_on_quotes(self._editor.book, self._formulas, self._is_near, "match too")
        )
        if self._values:
            notes.insert(
                0, f"The numbers or formulas at {listed(self._values)} match too, and were left."
            )
        return [*self._editor.finish(), *notes]

    def _replace_in(self, cell: Cell) -> None:
        if any(map(self._is_near, quoted_texts(cell.formula))):
            self._formulas.append(cell.place)
        elif cell.value is None or not cell.text or not self._is_near(cell.text):
            return
        elif _is_editable(self._editor, cell):
            apply = partial(self._replacer.apply, place=partial(address_of, *cell.place))
            if text_of(new := rewritten(cell.as_string(), apply)) != cell.text:
                self._editor.put_string(cell.place, new)
        elif self._replacer.replacements.found_in(cell.text):
            self._values.append(cell.place)


def set_texts_of_cells(
    package: Package, texts: Mapping[Place, str], rewriter: Rewriter
) -> list[str]:
    """Give cells new text, and return notes. A cell that holds a number or a formula is refused."""
    editor = package.view(BookEditor)
    cells = {each.place: each for each in editor.book.cells_at(texts)}
    old_texts = set()
    for place, text in texts.items():
        if (cell := cells.get(place)) is None:
            rewriter.check_has_no_marks(text, str(address_of(*place)))
            editor.put(place, text or None)
        elif text != (cell.text if cell.string is None else rewriter.read(cell.string)):
            _set_text_of(editor, cell, text, rewriter)
            old_texts.add(cell.text.casefold())

    def is_old(quoted: str) -> bool:
        """A validation's list has its choices in one text."""
        return any(x.strip().casefold() in old_texts for x in (quoted, *quoted.split(",")))

    near = editor.texts.cells_near(is_old) if old_texts else ()
    formulas = [x.place for x in near if any(map(is_old, quoted_texts(x.formula)))]
    notes = list(_notes_on_quotes(editor.book, formulas, is_old, "have the old words"))
    return [*editor.finish(), *notes]


def _set_text_of(editor: BookEditor, cell: Cell, text: str, rewriter: Rewriter) -> None:
    if not _is_editable(editor, cell):
        raise CannotEdit(f"{cell.address} holds a number or a formula, not text. Use set_cells.")
    if text:
        write = partial(rewriter.write_string, text=text, place=str(cell.address))
        editor.put_string(cell.place, rewritten(cell.as_string(), write))
    else:
        editor.put(cell.place, None)


def _is_editable(editor: BookEditor, cell: Cell) -> bool:
    return cell.is_text and not editor.spans(cell.sheet).arrays.at(cell.row, cell.column)


def _notes_on_quotes(book: Book, formulas: list[Place], is_old: _Test, verb: str) -> Iterator[str]:
    """Yield notes on the formulas and rules that still spell out an old text."""
    if formulas:
        yield (
            f"The formulas at {listed(formulas)} {verb}, in a text that they hold, and were "
            "left. They may no longer find what they look for: rewrite them with set_cells."
        )
    if rules := list(dict.fromkeys(_rules_with(book, is_old))):
        yield (
            f"The texts in {listing(rules)} {verb}, and were left, so they may no longer agree "
            "with the cells."
        )


def _rules_with(book: Book, is_old: _Test) -> Iterator[str]:
    """Yield the validations, conditional formats and names that spell out an old text."""
    for sheet in book.sheets:
        for rule in book.grid(sheet).frame.iter(*(f"{{*}}{tag}" for tag in _RULES)):
            if any(is_old(text) for each in rule.iter() for text in quoted_texts(each)):
                yield f"{_RULES[tag_of(rule)]} of {sheet}"
    for name in book.names:
        if any(map(is_old, texts_in(name.formula))):
            yield f"the name {name.name}"
