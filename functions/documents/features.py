"""Counts the things in a file that careless saving loses."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, tag_of
from functions.documents.stories import part_addresses
from functions.documents.workbook.book import Book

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
    "sectPr": "section",
    "sheetProtection": "sheet's protection",
    "pane": "set of frozen panes",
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
    yield from ("page break" for each in root.iter("{*}br") if "page" in each.attrib.values())
    first = root.find(".//{*}ser") if is_chart else None
    for setting in root.iter("{*}ext", "{*}userShapes", "{*}spPr") if is_chart else ():
        if next(setting.iterancestors("{*}ser"), first) is first:  # Series may come and go.
            yield "chart setting"


def series_in(chart: Element) -> Iterable[str]:
    for each in chart.iter("{*}ser"):
        fields = {tag_of(field): [x.text or "" for x in field.iter("{*}v")] for field in each}
        values = ", ".join(fields.get("val") or fields.get("yVal") or ())
        names = ", ".join(fields.get("cat") or fields.get("xVal") or ())
        yield f"Series {' '.join(fields.get('tx', ()))!r}: {values} for {names or 'points'}"


def other_content(package: Package) -> dict[str, str]:
    """Besides text and cells: each part's chart data, pictures and links, by its address."""
    parts, content = {p: str(x) for p, x in part_addresses(package).items()}, {}
    for part, label in parts.items():
        if "/charts/" in part and package.kind != "workbook":
            content[f"{label}, data"] = "; ".join(series_in(package.xml(part)))
        images = {
            (zlib.crc32(x := package.read(each)), len(x)) for each in package.related(part, "image")
        }
        sizes = (f"{size:,} bytes ({crc:08x})" for crc, size in sorted(images))
        for noun, texts in {
            "pictures": [*sizes],
            "links": sorted(x.target for x in package.relationships(part) if x.is_external),
        }.items():
            if texts:
                content[f"{label or 'body'}, {noun}"] = ", ".join(texts)
    return content
