"""Tells how well a layout explains what became of the references to a sheet, and of its charts."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from copy import deepcopy
from heapq import nsmallest

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element
from functions.documents.workbook.aligning.contents import SheetContent
from functions.documents.workbook.axes import Layout
from functions.documents.workbook.book import Book
from functions.documents.workbook.rewriting.mapping import ReferenceMap, Renames
from functions.documents.workbook.rewriting.rewriter import parts_with_references
from functions.documents.workbook.rewriting.stored_references import Context, stored_references
from functions.documents.workbook.rewriting.trees import noun_of, rewrite_tree

_SAMPLED_FORMULAS = 100


class References:
    """What points at a sheet's cells in two versions, apart from the formulas in those cells."""

    def __init__(self, old: SheetContent, new: SheetContent) -> None:
        self._sheet, self._renames = old.name, Renames({old.name: new.name})
        self._roots, self._formulas = _roots_of(old), _formulas_elsewhere(old)
        self._new = Counter([*_positions_in(_roots_of(new)), *_formulas_elsewhere(new)])

    def misfits(self, layout: Layout) -> int:
        """Count the references and anchors that are not as a layout would leave them."""
        mapping = ReferenceMap(self._renames, layouts={self._sheet: layout})
        roots = deepcopy(self._roots)
        for root in roots:
            rewrite_tree(root, Context(mapping, self._sheet))
        formulas = {mapping.formula(each, None) for each in self._formulas}
        return (Counter([*_positions_in(roots), *formulas]) - self._new).total()


def _roots_of(sheet: SheetContent) -> list[Element]:
    parts = parts_with_references(sheet.book.package, sheet.book.parts[sheet.name])
    return [sheet.frame, *(root for _, root in parts)]


def _positions_in(roots: Iterable[Element]) -> Iterator[Hashable]:
    """Yield the ranges of a sheet's rules, tables and so on, and the corners of its drawings."""
    for root in roots:
        for each in stored_references(root):
            if noun := noun_of(each.element):
                yield noun, each.text
        for corner in root.iter("{*}from", "{*}to"):
            yield corner.findtext("{*}row"), corner.findtext("{*}col")


def _formulas_elsewhere(sheet: SheetContent) -> set[str]:
    """Return the formulas with a sheet's name: those of defined names, and a sample of cells'."""
    samples = sheet.book.package.view(_sampled_formulas)
    formulas = [x for name, sample in samples.items() if name != sheet.name for x in sample]
    formulas += (each.formula for each in sheet.book.names)
    spelled = sheet.name.replace("'", "''").casefold()
    return {each for each in formulas if spelled in each.casefold()}


def _sampled_formulas(package: Package) -> dict[str, list[str]]:
    """Return each sheet's first few formulas that name a sheet."""
    book, samples = package.view(Book), {}
    for name in book.sheets:
        sheet = SheetContent(book, name, str)
        sheet.read(nsmallest(_SAMPLED_FORMULAS, sheet.rows_matching(b"!")))
        formulas = (each.formula or "" for row in sheet.cells.values() for each in row.values())
        samples[name] = [each for each in formulas if "!" in each][:_SAMPLED_FORMULAS]
    return samples
