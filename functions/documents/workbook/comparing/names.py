"""Compares the defined names of two workbooks, which include the print areas."""

from collections.abc import Hashable

from functions.documents.compare.changes import Alert, ChangeKind
from functions.documents.compare.comparison import Comparison
from functions.documents.compare.nodes import Version
from functions.documents.workbook.aligning.books import BookAlignment
from functions.documents.workbook.aligning.following import are_spelled_alike, followed
from functions.documents.workbook.book import DefinedName
from functions.documents.workbook.comparing.properties import (
    Properties,
    content_properties,
    property_changes,
)
from functions.documents.workbook.formulas.tokens import Kind, tokenize
from functions.documents.workbook.reading.locating import address_of_name

_PRINTING = {"_xlnm.print_area": "print area", "_xlnm.print_titles": "print titles"}


def compare_names(comparison: Comparison, alignment: BookAlignment) -> set[str]:
    """Report the names that changed, and return those that stand for something else now."""
    old = _by_key([x for x in (_moved(alignment, each) for each in alignment.old.names) if x])
    new = _by_key(alignment.new.names)
    originals = {each.element: each for each in alignment.old.names}
    changed = set()
    for key, either in (old | new).items():
        had, has = old.get(key), new.get(key)
        if had and has and _means_the_same(originals[had.element], had, has):
            pass
        elif not all(_only_marks_a_filter(each) for each in (had, has) if each):
            _report(comparison, had and originals[had.element], had, has, either)
            changed.add(either.name)
        if has and (had or not _only_marks_a_filter(has)):
            before = _properties(comparison.old, had) if had else {}
            for change in property_changes(before, _properties(comparison.new, has)):
                comparison.add(address_of_name(has), *change)
    return changed


def _moved(alignment: BookAlignment, name: DefinedName) -> DefinedName | None:
    """Return a name as it would be if it had followed, or None if it went with its sheet."""
    sheet = None if name.sheet is None else alignment.of_old_sheet(name.sheet)
    if sheet and not sheet.new:
        return None
    formula = followed(alignment, name.formula, name.sheet)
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


def _means_the_same(original: DefinedName, expected: DefinedName, new: DefinedName) -> bool:
    is_broken = new.formula.count("#REF!") > original.formula.count("#REF!")
    return are_spelled_alike(expected.formula, new.formula) and not is_broken


def _only_marks_a_filter(name: DefinedName) -> bool:
    """Return whether a name is Excel's own copy of a filter's range, which the sheet has too."""
    kinds = [each.kind for each in tokenize(name.formula)]
    return name.name == "_xlnm._FilterDatabase" and kinds in ([Kind.REFERENCE], [Kind.ERROR])


def _report(
    comparison: Comparison,
    original: DefinedName | None,
    expected: DefinedName | None,
    new: DefinedName | None,
    either: DefinedName,
) -> None:
    address = address_of_name(either)
    before, after = (f"={each.formula}" if each else None for each in (original, new))
    if original and expected and new and are_spelled_alike(original.formula, new.formula):
        before = f"{before}, which would now be ={expected.formula}"
        message = (
            "The name did not follow the cells that it stood for, so it now means something else. "
            f"To keep its meaning, make it {expected.formula!r}."
        )
        comparison.report.alerts.append(Alert(address, message))
    kind: ChangeKind = "formula"
    if label := _PRINTING.get(either.name.casefold()):
        kind, before, after = (
            "setting",
            before and f"{label} {before}",
            after and f"{label} {after}",
        )
    comparison.add(address, kind, before, after)


def _properties(version: Version, name: DefinedName) -> Properties:
    node = version.root(version.package.main, name.element)
    node.claim_text()
    node.claim_attribute("name")
    if name.sheet is not None:
        node.claim_attribute("localSheetId")
    return content_properties(node, kind="setting")
