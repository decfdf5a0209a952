"""Sets up the merge of XML for workbooks: what identifies an element, and which merge otherwise."""

from functools import partial

from functions.documents.addresses import Address, Named
from functions.documents.compare.markup import Markup, by_attribute, names
from functions.documents.compare.nodes import Node
from functions.documents.compare.versions import PART
from functions.documents.drawing.merging.mergers import (
    DRAWING_IDENTITIES,
    add_drawing_mergers,
    identities,
)
from functions.documents.merging.three_way import ThreeWay
from functions.documents.merging.trees import TreeMerger
from functions.documents.opc.xml import Element, whole_number
from functions.documents.workbook.aligning.following import are_spelled_alike
from functions.documents.workbook.areas import Sheet, area_named
from functions.documents.workbook.comparing.markup.spreadsheet import DXF, TABLE_DXF
from functions.documents.workbook.comparing.workbooks import MARKUP
from functions.documents.workbook.merging.arranging.sides import formats_of
from functions.documents.workbook.merging.combining.drawings import merge_drawing
from functions.documents.workbook.merging.combining.merge import Merge
from functions.documents.workbook.merging.extents import merged_area
from functions.documents.workbook.merging.features import schema
from functions.documents.workbook.merging.features.parts import format_attributes

_IDENTITIES = {
    "x:mergeCell x:hyperlink": ("ref",),
    "x:definedName": ("name", "localSheetId"),
    "x:tableColumn x:protectedRange": ("name",),
    "x:filterColumn": ("colId",),
    "x:ext": ("uri",),
    "x:brk xtc:threadedComment xtc:person": ("id",),
}
_MARKUP = (
    MARKUP
    | DRAWING_IDENTITIES
    | identities(MARKUP, {listed: by_attribute(*keys) for listed, keys in _IDENTITIES.items()})
    | Markup(
        # A chart's copies of its cells are filled anew afterwards.
        ignored=names("c:numCache c:strCache c:multiLvlStrCache x:tableColumn@id"),
        unordered=names("x:mergeCells x:hyperlinks x:definedNames"),
    )
)
_ORDERS = {
    **{f"x:{name}": schema.ORDERS[name] for name in ("worksheet", "chartsheet", "workbook")},
    "x:table": ["autoFilter", "sortState", "tableColumns", "tableStyleInfo", "extLst"],
    "x:tableColumn": ["calculatedColumnFormula", "totalsRowFormula", "xmlColumnPr", "extLst"],
    "x:autoFilter": ["filterColumn", "sortState", "extLst"],
    "x:sheetPr": ["tabColor", "outlinePr", "pageSetUpPr"],
    "x:sheetView": ["pane", "selection", "pivotSelection", "extLst"],
}
_WITH_A_RANGE = ("x:table", "x:tableColumn", "x:autoFilter", "x:sortState", "x:sortCondition")


def tree_merger(merge: Merge, three_way: ThreeWay) -> TreeMerger:
    """Return the merger of a workbook's XML. `three_way` has the versions without their rows."""
    trees = TreeMerger(three_way, _MARKUP, orders=_ORDERS, adapt=partial(_adapt, merge))
    trees.mergers |= dict.fromkeys(_WITH_A_RANGE, partial(_merge_ranged, merge, trees))
    trees.mergers |= dict.fromkeys(
        ("x:definedName", "c:f", "xm:f"), partial(_merge_formula, merge, trees)
    )
    trees.mergers["xdr:wsDr"] = partial(merge_drawing, trees)
    add_drawing_mergers(trees)
    for version, book in zip((trees.base, trees.source, trees.target), merge.books, strict=True):
        formats = formats_of(book.package)
        version.aliases[DXF] = formats.overlays()
        version.aliases[TABLE_DXF] = formats.overlays(of_tables=True)
        for sheet, part in book.parts.items():
            version.aliases[PART][part] = f"sheet {sheet!r}"
            version.addresses[part] = Address.of(Sheet(sheet))
    return trees


def import_formats(merge: Merge, copy: Element) -> None:
    """Make a copy of the source's XML name its differential formats by the target's indexes."""
    for each in copy.iter("{*}*"):
        for name in format_attributes(each):
            each.set(name, _imported(merge, each.get(name)))


def _adapt(merge: Merge, copy: Element, original: Node) -> None:
    import_formats(merge, copy)
    for view in copy.iter("{*}sheetView"):
        view.attrib.pop("tabSelected", None)  # Excel would edit all the selected sheets at once.


def _imported(merge: Merge, index: str | None) -> str:
    return str(merge.versions.import_differential(whole_number(index)))


def _merge_ranged(merge: Merge, trees: TreeMerger, base: Node, source: Node, target: Node) -> None:
    """Merge a table or a filter. Its range may grow on both sides, and its formats are indexes."""
    nodes = base, source, target
    old, new, present = (area_named(each.value("ref")) for each in nodes)
    if old and new and present and (area := merged_area(old, new, present)):
        target.element.set("ref", str(area))
        for each in nodes:
            each.claim_attribute("ref")
    for name in {*format_attributes(base.element), *format_attributes(source.element)}:
        was, wanted, now = (each.claim_attribute(name) for each in nodes)
        if wanted != was == now:  # They only say how new rows are to look, so they never conflict.
            target.element.attrib.pop(name, None)
            if wanted is not None:
                target.element.set(name, _imported(merge, source.element.get(name)))
    trees.merge_unclaimed(*nodes)


def _merge_formula(merge: Merge, trees: TreeMerger, base: Node, source: Node, target: Node) -> None:
    """Merge a defined name, or a reference of a chart or a sparkline."""
    was, wanted, present = base.text, source.text, target.text
    is_copy = source.value("name") == "_xlnm._FilterDatabase"  # It repeats a filter's range.
    if are_spelled_alike(was, wanted) or are_spelled_alike(wanted, present):
        merged: str | None = present
    elif are_spelled_alike(was, present):
        merged = wanted
    else:
        merged = merge.added.merged_formula(was, wanted, present, None) or (
            present if is_copy else None
        )
    if merged is None and (name := source.value("name")):
        merge.three_way.conflict(Address.of(Named("name", name)), f"={wanted}", f"={present}")
    elif merged is None:
        trees.conflict(base, source, target)
    else:
        target.element.text = merged
    for each in (base, source, target):
        each.claim_text()
    trees.merge_unclaimed(base, source, target)
