"""Carries the changes to a workbook's names, protection, views and calculation settings."""

from functions.documents.opc.xml import Element
from functions.documents.workbook.merging.features.elements import comparable, merge, pop_children
from functions.documents.workbook.merging.features.parts import Parts
from functions.documents.workbook.merging.versions import Versions
from functions.documents.workbook.strings import unescaped
from functions.documents.workbook.structure.sheets import tabs

_CARRIED_ELSEWHERE = ("sheets", "externalReferences", "pivotCaches")


def carry_workbook(parts: Parts) -> set[str]:
    """Carry the changes to the workbook's own part. Return the names whose meaning changed."""
    versions = parts.versions
    base, edited = (parts.portable(x, x.package.main) for x in (versions.base, versions.edited))
    for root in (base, edited):
        pop_children(root, *_CARRIED_ELSEWHERE)
        for view in root.findall("{*}bookViews/{*}workbookView")[:1]:
            view.attrib.pop("activeTab", None)
    if comparable(base) == comparable(edited):
        return set()
    with parts.editing(versions.target.package.main) as target:
        merge(base, edited, target)
    return {name for name, _, _ in _meanings(base) ^ _meanings(edited)}


def carry_active_sheet(versions: Versions) -> None:
    """Make the target open at the sheet that was made active, and select that alone."""
    active = tabs.active(versions.edited)
    if active != tabs.active(versions.base) and active in tabs.visible(versions.target):
        tabs.activate(versions.target, active)


def _meanings(root: Element) -> set[tuple[str, str | None, str | None]]:
    names = root.iterfind("{*}definedNames/{*}definedName")
    return {(unescaped(x.get("name", "")), x.get("localSheetId"), x.text) for x in names}
