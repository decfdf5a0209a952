"""The diff of two decks as the proof of a merge needs it: only what a person may have changed."""

import re
from ast import literal_eval
from collections import Counter
from dataclasses import replace

from lxml import etree

from functions.documents.compare.changes import Difference
from functions.documents.compare.pairs import one_sided
from functions.documents.comparing import differences_between
from functions.documents.drawing.merging.edits import LEFT_BEHIND, SET_BY_OFFICE, is_added_by_office
from functions.documents.editing.copying import relationships_in_use
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, remove, tag_of
from functions.documents.slides.deck import slides_of
from functions.documents.slides.merging.shape_ids import references_in
from functions.documents.stories import part_addresses

# The merge works these out anew.
_DERIVED_ATTRIBUTES = {
    "pRg": ("st", "end"),
    "cTn": ("id",),
    "tn": ("val",),
    "gridCol": ("w",),
    "tc": ("rowSpan",),
    "cm": ("authorId", "idx"),
    "parentCm": ("authorId", "idx"),
    "custShow": ("id",),
    "sldMk": ("sldId",),
}
_SHAPES = ("sp", "pic", "cxnSp", "grpSp", "graphicFrame", "contentPart", "AlternateContent")
_ID_OR_LAYER = re.compile(r"internal number \d+|layer \d+ from the back")
_LAYOUT_NUMBER = re.compile(r"\blayout \d+\.\d+")
_QUOTED = r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_COMMENT = re.compile(f"comment {_QUOTED} (added|removed)")
_ON_A_LAYOUT = re.compile(f" on the layout {_QUOTED}")
_SHARED_PARTS = ("notes master", "list of reviewers")


def changes_to_prove(old: Package, new: Package) -> list[Difference]:
    """Return the changes that must be the same, whatever another side changed round them."""
    changes = differences_between(_plain(old), _plain(new))
    return [_without_context(each) for each in changes if not _is_derived(each)]


def _is_derived(change: Difference) -> bool:
    """Return whether a change is to something that the result has once, for both sides' work.

    Each side may have made its own notes master, notes page, list of authors or chart workbook.
    """
    where, after = change.location, change.after or ""
    return (
        bool(_ID_OR_LAYER.fullmatch(after))
        or (where.has("notes") and change.kind != "text")
        or (where.has("chart") and after.startswith("changed inside"))
        or any(each in f"{where} {change.before} {after}" for each in _SHARED_PARTS)
    )


def _without_context(change: Difference) -> Difference:
    """Return a change without what the diff says in it about things that did not change."""
    if change.kind == "text":
        return change
    before, after = (x and _LAYOUT_NUMBER.sub("layout", x) for x in (change.before, change.after))
    if comment := _COMMENT.fullmatch(after or ""):  # As the diff shows a slide's first comment.
        before, after = one_sided(str(literal_eval(comment[1])), is_added=comment[2] == "added")
        return replace(change, kind="text", before=before, after=after)
    if change.kind == "value" and change.location.has("chart"):
        had, has = (Counter((each or "").split(", ")) for each in (before, after))
        before, after = (", ".join(each.elements()) for each in (had - has, has - had))
    elif change.kind == "structure" and after and change.location.has("layout", "master"):
        after = after.partition(" added, with the text ")[0].removesuffix(" added")
    elif change.kind == "structure" and after:
        # The other side may rename a new slide's layout, or give a new row a blank cell.
        after = _ON_A_LAYOUT.sub("", after).replace(" | ", " ")
    return replace(change, before=before, after=after)


def _plain(package: Package) -> Package:
    """Return a copy of a deck without what PowerPoint or the merge works out by itself."""
    package = Package(package.snapshot(), package.filename)
    package.unrelate_all({x: ids for x in slides_of(package) if (ids := _left_behind(package, x))})
    for part in (*part_addresses(package), package.main):
        root = package.changed(part)
        _forget_derived(root)
        _name_shapes_in_references(root)
        _take_out_of_groups(root)
    return Package(package.snapshot(), package.filename)


def _left_behind(package: Package, slide: str) -> set[str]:
    listed = {each.id for each in package.relationships(slide) if each.type in LEFT_BEHIND}
    return listed and listed - relationships_in_use(package, slide)


def _forget_derived(root: Element) -> None:
    for element in root.iter([f"{{*}}{tag}" for tag in _DERIVED_ATTRIBUTES]):
        for name in _DERIVED_ATTRIBUTES[tag_of(element)]:
            element.attrib.pop(name, "")
    etree.strip_attributes(root, *SET_BY_OFFICE)
    for element in list(filter(is_added_by_office, root.iter())):
        remove(element)
    for text in root.iterfind(".//{*}fld/{*}t"):
        text.text = ""
    for table in root.iter("{*}tbl"):
        frame = ancestor_of(table, "graphicFrame")
        for size in frame.findall("{*}xfrm/{*}ext") if frame is not None else ():
            remove(size)


def _name_shapes_in_references(root: Element) -> None:
    names = {each.get("id"): each.get("name", "") for each in root.iter("{*}cNvPr")}
    for element, attribute in references_in(root):
        element.set(attribute, names.get(element.get(attribute), ""))


def _take_out_of_groups(root: Element) -> None:
    """The diff would show an edit of a newly grouped shape as part of the new group."""
    for group in list(root.iter("{*}grpSp")):
        for member in [each for each in group if tag_of(each) in _SHAPES]:
            group.addprevious(member)
