"""Gives new ids to the paragraphs, drawings and controls that a redline now has twice."""

from collections.abc import Collection

from functions.documents.editing.identifiers import Copy
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, tag_of
from functions.documents.word.editing.renumbering import Renumbering
from functions.documents.word.redlining.marks import Marks

_ID_ATTRIBUTES = {
    **dict.fromkeys(("p", "tr"), "paraId"),
    **dict.fromkeys(("inline", "anchor", "pict", "object"), "anchorId"),
    **dict.fromkeys(("docPr", "shape", "rect", "roundrect", "oval", "line", "group"), "id"),
    "shapetype": "id",
    "id": "val",
    "OLEObject": "ShapeID",
}
_MEAN_NOTHING = ("p", "tr", "inline", "anchor", "pict", "object", "docPr")


def renumber_brought(
    package: Package, stories: list[Element], brought: Collection[Element], marks: Marks
) -> None:
    """Renumber the elements that were `brought` from the old file, if their ids are in use."""
    candidates = {each: id for each in brought if (id := _id_of(each))}
    if not candidates:
        return
    tags = {str(each.tag) for each in candidates}
    taken = {_id_of(x) for root in stories for x in root.iter(tags) if x not in candidates}
    if copies := [Copy(each, 1) for each, id in candidates.items() if id in taken]:
        Renumbering(package, copies).apply(marks.ids)
        marks.may_fall_short |= any(tag_of(each.element) not in _MEAN_NOTHING for each in copies)


def _id_of(element: Element) -> tuple[str, str] | None:
    if wanted := _ID_ATTRIBUTES.get(name := tag_of(element)):
        for key, value in element.items():
            if key.rpartition("}")[2] == wanted:
                return name, value
    return None
