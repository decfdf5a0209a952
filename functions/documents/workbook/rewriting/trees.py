"""Rewrites the references in one tree: a sheet's frame, or a part such as a table or a chart."""

from collections.abc import Iterator
from contextlib import suppress

from functions.documents.opc.xml import Element, ancestor_of, parent_of, remove, tag_of
from functions.documents.workbook.areas import Area
from functions.documents.workbook.formulas.shifting import wrapped
from functions.documents.workbook.rewriting.anchors import move_legacy_shape, next_survivor
from functions.documents.workbook.rewriting.mapping import BROKEN, Usage, is_newly_broken
from functions.documents.workbook.rewriting.positions import MOVERS
from functions.documents.workbook.rewriting.rules import RULES, rewrite_rule, rules_in
from functions.documents.workbook.rewriting.stored_references import (
    SOURCES,
    Context,
    stored_references,
)
from functions.documents.workbook.strings import escaped, unescaped

_NOUNS = {
    "mergeCell": "merged range",
    "conditionalFormatting": "conditional format",
    "dataValidation": "validation",
    "autoFilter": "filter",
    "hyperlink": "link",
    "table": "table",
    "comment": "note",
    "threadedComment": "comment",
    "sparkline": "sparkline",
    "ser": "chart series",
    "series": "chart series",
    "chartSpace": "chart",
    "worksheetSource": "source of a pivot table",
    "location": "pivot table",
    "protectedRange": "range that may be edited",
}
_TABLE_FORMULAS = ("calculatedColumnFormula", "totalsRowFormula")
_NEVER_EMPTY = """
    mergeCells dataValidations conditionalFormattings hyperlinks protectedRanges ignoredErrors
    sortState scenario scenarios cellWatches smartTags webPublishItems
    sparklines sparklineGroups ext extLst
"""


def rewrite_tree(root: Element, context: Context) -> list[Element]:
    """Rewrite the references in a tree, and return the elements in which one became `#REF!`.

    What belonged to cells that are deleted, such as a merge or a note, is left with an empty
    range. `prune` removes that.
    """
    if not context.layout.is_unchanged:
        _move_positions(root, context)
    broken = list(_rewrite_table_formulas(root, context)) if tag_of(root) == "table" else []
    for reference in list(stored_references(root)):
        element, old = reference.element, reference.text
        is_in_a_rule = tag_of(element) in RULES or ancestor_of(element, *RULES) is not None
        if is_in_a_rule or tag_of(element) in (*_TABLE_FORMULAS, "selection"):
            continue
        new = reference.followed(context)
        is_lost = not new and old and tag_of(element) in SOURCES  # It has no way to say #REF!.
        if is_lost or is_newly_broken(old, new):
            broken.append(element)
        if new != old and not is_lost:
            reference.write(new)
    for rule in rules_in(root):
        old = "".join(rule.element.itertext())
        for each in rewrite_rule(rule, context):
            if is_newly_broken(old, "".join(each.element.itertext())):
                broken.append(each.element)
    return broken


def prune(root: Element) -> None:
    """Remove what `rewrite_tree` has left with no cells, and bring the counts up to date."""
    for element in _emptied(root):
        if root in element.iterancestors():
            _remove_with_holders(element)
    for listing in root.iter("{*}dataValidations", "{*}mergeCells", "{*}scenario"):
        if listing.get("count"):
            listing.set("count", str(len(listing)))


def noun_of(element: Element) -> str | None:
    """Return what a reader calls the thing that an element is a part of."""
    holders = (element, *element.iterancestors())
    return next((_NOUNS[tag] for tag in map(tag_of, holders) if tag in _NOUNS), None)


def _move_positions(root: Element, context: Context) -> None:
    for element in list(root.iter(*(f"{{*}}{tag}" for tag in MOVERS))):
        with suppress(ValueError):
            MOVERS[tag_of(element)](element, context.layout)
    for data in list(root.iter("{*}ClientData")):
        with suppress(ValueError):
            if not move_legacy_shape(data, context.layout):
                remove(parent_of(data))


def _rewrite_table_formulas(table: Element, context: Context) -> Iterator[Element]:
    """Rewrite a table's formulas, and yield those that break. A column's is its first row's."""
    mapping, sheet = context
    area, name = Area.named(table.get("ref", "")), unescaped(table.get("displayName", ""))
    axis, has_header = context.layout.axes_of(area)[0], table.get("headerRowCount") != "0"
    first = area.top + has_header
    survivor = axis.around(first)[-1]
    back = next_survivor(axis, area.top) + has_header - next_survivor(axis, first)
    for element in table.iter(*(f"{{*}}{tag}" for tag in _TABLE_FORMULAS)):
        old = unescaped(element.text or "")
        if tag_of(element) == "totalsRowFormula":
            new = mapping.formula(old, sheet, name)
        else:
            sample = wrapped(old, survivor - first, 0)
            new = wrapped(mapping.formula(sample, sheet, name, Usage.FILLED), back, 0)
        if new != old:
            element.text = escaped(new)
        if is_newly_broken(old, new):
            yield element


def _emptied(root: Element) -> list[Element]:
    """Return the elements whose range is empty."""
    emptied = [
        parent_of(each) if tag_of(each) == "sqref" else each
        for each in root.iter("{*}*")
        if "" in (each.get("ref"), each.get("sqref"), each.get("r"), each.get("sourceRef"))
        or (tag_of(each) == "sqref" and not each.text)
    ]
    # A sparkline whose data is gone has no formula at all.
    formulas = root.iterfind(".//{*}sparkline/{*}f")
    return [*emptied, *(each for each in formulas if BROKEN in (each.text or ""))]


def _remove_with_holders(element: Element) -> None:
    parent = parent_of(element)
    remove(element)
    if len(parent) == 0 and tag_of(parent) in _NEVER_EMPTY.split():
        is_of_a_group = tag_of(parent) == "sparklines"
        if parent.getparent() is not None:
            _remove_with_holders(parent_of(parent) if is_of_a_group else parent)
