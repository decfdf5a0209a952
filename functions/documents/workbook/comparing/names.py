"""Compares the defined names of two workbooks, which include the print areas."""

from collections.abc import Hashable

from functions.documents.compare.changes import Alert
from functions.documents.compare.comparison import Comparison
from functions.documents.compare.versions import Version
from functions.documents.workbook.aligning.books import BookAlignment
from functions.documents.workbook.aligning.following import are_spelled_alike, mapping_of
from functions.documents.workbook.book import Book, DefinedName
from functions.documents.workbook.comparing.properties import (
    Properties,
    content_properties,
    property_changes,
)
from functions.documents.workbook.formulas.references import reference_of
from functions.documents.workbook.formulas.tokens import Kind, tokenize
from functions.documents.workbook.reading.locating import address_of_name
from functions.documents.workbook.rewriting.rewriter import followed_name

_PRINTING = {"_xlnm.print_area": "print area", "_xlnm.print_titles": "print titles"}


def compare_names(comparison: Comparison, alignment: BookAlignment) -> set[str]:
    """Report the names that changed, and return those that stand for something else now."""
    old = _by_key([x for x in (_moved(alignment, each) for each in alignment.old.names) if x])
    new = _by_key(alignment.new.names)
    originals = {each.element: each.formula for each in alignment.old.names}
    changed = set()
    for key, either in (old | new).items():
        had, has = old.get(key), new.get(key)
        original = originals[had.element] if had else None
        is_rewritten = bool(had and has and original != has.formula)
        is_a_copy = _only_marks_a_filter(alignment.new, either, is_rewritten=is_rewritten)
        if is_a_copy and not (had and has):
            continue
        if not (is_a_copy or (had and has and _means_the_same(originals[had.element], had, has))):
            _report(comparison, either, original, had, has)
            changed.add(either.name)
        if has:
            before = _properties(comparison.old, had) if had else {}
            for change in property_changes(before, _properties(comparison.new, has)):
                comparison.add(address_of_name(has), *change)
    return changed


def _moved(alignment: BookAlignment, name: DefinedName) -> DefinedName | None:
    """Return a name as it would be if it had followed, or None if it went with its sheet."""
    sheet = None if name.sheet is None else alignment.of_old_sheet(name.sheet)
    if sheet and not sheet.new:
        return None
    formula = followed_name(name, mapping_of(alignment))
    return name._replace(
        sheet=sheet.new.name if sheet and sheet.new else name.sheet, formula=formula
    )


def _by_key(names: list[DefinedName]) -> dict[Hashable, DefinedName]:
    found: dict[Hashable, DefinedName] = {}
    for each in names:
        key: Hashable = (each.name, each.sheet)
        while key in found:
            key = (key, "again")
        found[key] = each
    return found


def _means_the_same(original: str, expected: DefinedName, new: DefinedName) -> bool:
    is_broken = new.formula.count("#REF!") > original.count("#REF!")
    return are_spelled_alike(expected.formula, new.formula) and not is_broken


def _only_marks_a_filter(book: Book, name: DefinedName, *, is_rewritten: bool) -> bool:
    """Return whether a name is Excel's own copy of a filter's range, which the sheet has too.

    Excel lets such a copy go out of date, so only one that was rewritten must match the filter.
    """
    tokens = tokenize(name.formula)
    if name.name != "_xlnm._FilterDatabase" or name.sheet is None or len(tokens) != 1:
        return False
    if tokens[0].kind is not Kind.REFERENCE or name.sheet not in book.sheets:
        return tokens[0].kind is Kind.ERROR
    reference = reference_of(tokens[0])
    ranges = [each.get("ref") for each in book.grid(name.sheet).frame.iterfind("{*}autoFilter")]
    return reference.scope.sheet == name.sheet and (
        not is_rewritten or str(reference.area) in ranges
    )


def _report(
    comparison: Comparison,
    name: DefinedName,
    original: str | None,
    expected: DefinedName | None,
    new: DefinedName | None,
) -> None:
    """Report a name, given its old formula and what following would have made of that."""
    address = address_of_name(name)
    before = None if original is None else f"={original}"
    after = f"={new.formula}" if new else None
    if original and expected and new and are_spelled_alike(original, new.formula):
        before = f"{before}, which would now be ={expected.formula}"
        message = (
            "The name did not follow the cells that it stood for, so it now means something else. "
            f"To keep its meaning, make it {expected.formula!r}."
        )
        comparison.report.alerts.append(Alert(address, message))
    if label := _PRINTING.get(name.name.casefold()):
        before, after = (each and f"{label} {each}" for each in (before, after))
    comparison.add(address, "setting" if label else "formula", before, after)


def _properties(version: Version, name: DefinedName) -> Properties:
    node = version.root(version.package.main, name.element)
    node.claim_text()
    node.claim_attribute("name")
    if name.sheet is not None:
        node.claim_attribute("localSheetId")
    return content_properties(node, kind="setting")
