"""Makes the old version's references follow, so that those which did are no change."""

from collections.abc import Iterator
from copy import deepcopy

from functions.documents.addresses import Address
from functions.documents.compare.changes import Alert
from functions.documents.compare.parts.opaque import is_xml
from functions.documents.errors import UnreadableFile
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, tag_of
from functions.documents.workbook.aligning.books import BookAlignment, Tab
from functions.documents.workbook.aligning.stored_references import (
    Context,
    StoredReference,
    stored_references,
)
from functions.documents.workbook.areas import Sheet
from ontology.errors import listing

_OF_A_SHEET = """
    table drawing chart chartEx vmlDrawing comments threadedComment pivotTable ctrlProp queryTable
"""
_OF_THE_WORKBOOK = ("pivotCacheDefinition", "connections")
_NOUNS = {
    "mergeCell": "merged range",
    "conditionalFormatting": "conditional format",
    "cfRule": "conditional format",
    "dataValidation": "validation",
    "autoFilter": "filter",
    "hyperlink": "link",
    "table": "table",
    "comment": "note",
    "threadedComment": "comment",
    "sparkline": "sparkline",
    "ser": "chart series",
    "series": "chart series",
    "worksheetSource": "source of a pivot table",
    "location": "pivot table",
    "protectedRange": "range that may be edited",
}


def followed_package(alignment: BookAlignment) -> Package:
    """Return the old file with the references outside its cells and sheets' frames followed."""
    original = alignment.old.package
    if not alignment.moves_references:
        return original
    package = Package(original.snapshot(), original.filename)
    owners = [(each.old.part, each.old.name) for each in alignment.sheets if each.old and each.new]
    for owner, sheet in [*owners, (package.main, None)]:
        for part, root in _parts_with_references(package, owner):
            if _follow(root, Context(alignment, sheet)):
                package.changed(part)
    package.snapshot()
    return package


def followed_frame(alignment: BookAlignment, sheet: str) -> Element:
    """Return a copy of an old sheet without its rows, in which the references have followed."""
    frame = deepcopy(alignment.old.grid(sheet).frame)
    if alignment.moves_references:
        _follow(frame, Context(alignment, sheet))
    return frame


def alerts_for_references_left_behind(alignment: BookAlignment) -> Iterator[Alert]:
    """Yield an alert for each sheet with references outside its cells that should have followed."""
    if not alignment.moves_references:
        return
    for sheet in alignment.sheets:
        if sheet.old and sheet.new:
            context = Context(alignment, sheet.old.name)
            now = {(_noun_of(each), each.text) for each in _references_of(sheet.new)}
            stale = {
                f"the {noun} {each.text} (make it {each.followed(context) or '#REF!'})": None
                for each in _references_of(sheet.old)
                if (noun := _noun_of(each))
                and (noun, each.text) in now
                and (noun, each.followed(context)) not in now
            }
            if stale:
                yield Alert(
                    Address.of(Sheet(sheet.new.name)),
                    "These did not follow the cells that they referred to, and now mean others: "
                    f"{listing(list(stale), 8)}.",
                )


def _follow(root: Element, context: Context) -> bool:
    """Rewrite the references in a tree, and return whether any changed."""
    rewritten = [(each, each.followed(context)) for each in stored_references(root)]
    changed = [(each, text) for each, text in rewritten if text != each.text]
    for reference, text in changed:
        reference.write(text)
    return bool(changed)


def _parts_with_references(package: Package, owner: str) -> Iterator[tuple[str, Element]]:
    types = _OF_THE_WORKBOOK if owner == package.main else _OF_A_SHEET.split()
    pending, seen = [owner], {owner}
    while pending:
        for part in package.related(pending.pop(), *types):
            if part not in seen and is_xml(package, part):
                seen.add(part)
                pending.append(part)
                try:
                    yield part, package.xml(part)
                except UnreadableFile:
                    continue  # It is compared as bytes.


def _references_of(tab: Tab) -> Iterator[StoredReference]:
    roots = [root for _, root in _parts_with_references(tab.book.package, tab.part)]
    if tab.content:
        roots.append(tab.book.grid(tab.name).frame)
    return (each for root in roots for each in stored_references(root) if not each.is_position)


def _noun_of(reference: StoredReference) -> str | None:
    holders = (reference.element, *reference.element.iterancestors())
    return next((_NOUNS[tag] for tag in map(tag_of, holders) if tag in _NOUNS), None)
