"""Counts the things in a file that careless saving loses."""

import re
from collections import Counter
from collections.abc import Iterable

from functions.documents.package import Element, Package, tag_of
from functions.documents.workbooks.book import Book

_BY_PART = {
    r".*/charts/chart\w*\.xml": "chart",
    r".*/diagrams/data\w*\.xml": "SmartArt diagram",
    r".*/vbaProject\.bin": "macro project",
    r".*/pivotTables/[^/]*\.xml": "pivot table",
    r".*/(slicers|timelines)/[^/]*\.xml": "slicer",
    r".*/queryTables/[^/]*\.xml": "query table",
    r".*/connections\.xml": "set of data connections",
    r".*/externalLinks/[^/]*\.xml": "external link",
    r".*/embeddings/.*": "embedded object",
    r".*/(ctrlProps|activeX)/[^/]*\.xml": "form control",
    r".*/richData/rdrichvalue\.xml": "set of in-cell pictures or data types",
    r"xl/metadata\.xml": "set of cell metadata",
    r".*/tables/[^/]*\.xml": "table",
    r".*/notesSlides/[^/]*\.xml": "page of notes",
    r"ppt/slides/[^/]*\.xml": "slide",
    r"xl/(work|chart)sheets/[^/]*\.xml": "sheet",
    r"customXml/item\d+\.xml": "custom XML part",
}
_BY_TAG = {
    **dict.fromkeys(["hyperlink", "hlinkClick"], "hyperlink"),
    **dict.fromkeys(["ins", "del", "moveFrom", "moveTo", "rPrChange"], "tracked change"),
    **dict.fromkeys(["commentRangeStart", "commentReference"], "comment anchor"),
    **dict.fromkeys(["footnoteReference", "endnoteReference"], "footnote"),
    **dict.fromkeys(["fldSimple", "instrText", "fld"], "field"),
    **dict.fromkeys(["comment", "cm"], "comment"),
    **dict.fromkeys(["sp", "cxnSp", "wsp"], "shape"),
    "threadedComment": "threaded comment",
    "bookmarkStart": "bookmark",
    "sdt": "content control",
    "txbxContent": "text box",
    "pic": "picture",
    "tbl": "table",
    "grpSp": "group of shapes",
    "oMath": "equation",
    "timing": "set of animations",
    "sparkline": "sparkline",
    "cfRule": "conditional format",
    "dataValidation": "validation",
    "mergeCell": "merged range",
    "definedName": "defined name",
}
_TAGS = [f"{{*}}{tag}" for tag in _BY_TAG]


def features_of(package: Package, book: Book | None, differing: Iterable[str]) -> Counter[str]:
    """Only the `differing` parts are opened, since the others would count the same in both."""
    counts: Counter[str] = Counter()
    sheets = {book.parts[name]: name for name in book.sheets} if book else {}
    for part in differing:
        counts.update(noun for pattern, noun in _BY_PART.items() if re.fullmatch(pattern, part))
        if part.endswith(".xml") and not part.startswith("customXml/") and "calcChain" not in part:
            root = book.grid(sheets[part]).frame if book and part in sheets else package.xml(part)
            counts.update(_in_tree(root, is_chart="/charts/" in part))
    return counts


def _in_tree(root: Element, is_chart: bool) -> Iterable[str]:
    yield from (_BY_TAG[tag_of(each)] for each in root.iter(*_TAGS))
    if is_chart:
        yield from ("chart setting" for _ in root.iter("{*}ext", "{*}userShapes", "{*}spPr"))
