"""Counts the things in a file that careless saving loses."""

import re
from collections import Counter
from collections.abc import Iterator

from functions.documents.compare.comparison import Comparison
from functions.documents.compare.report import Feature
from functions.documents.errors import UnreadableFile
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, tag_of
from functions.documents.paragraphs.locating import is_fallback
from functions.documents.paragraphs.reader import text_within
from functions.documents.workbook.book import Book

_named = Feature.named
_FIELD, _CHART = _named("field"), _named("chart")
_SHAPE, _PICTURE = _named("shape"), _named("picture")
_ONE_TAG = re.compile(r"\s*\{\{[^{}]+\}\}\s*")
_BY_PART = {
    r".*/vbaProject\.bin": _named("macro project"),
    r".*/pivotTables/[^/]*\.xml": _named("pivot table"),
    r".*/(slicers|timelines)/[^/]*\.xml": _named("slicer"),
    r".*/queryTables/[^/]*\.xml": _named("query table"),
    r".*/connections\.xml": _named("set of data connections", "sets of data connections"),
    r".*/externalLinks/[^/]*\.xml": _named("external link"),
    r".*/embeddings/.*": _named("embedded object"),
    r".*/(ctrlProps|activeX)/[^/]*\.xml": _named("form control"),
    r".*/richData/rdrichvalue\.xml": _named(
        "set of in-cell pictures or data types", "sets of in-cell pictures or data types"
    ),
    r"xl/metadata\.xml": _named("set of cell metadata", "sets of cell metadata"),
    r".*/tables/[^/]*\.xml": _named("table"),
    r".*/notesSlides/[^/]*\.xml": _named("page of notes", "pages of notes"),
    r"xl/(work|chart)sheets/[^/]*\.xml": _named("sheet"),
    r"customXml/item\d+\.xml": _named("custom XML part"),
}
_BY_TAGS = {
    "hyperlink hlinkClick": _named("hyperlink"),
    "ins del moveFrom moveTo rPrChange": _named("tracked change"),
    "commentReference": _named("comment anchor"),
    "footnoteReference endnoteReference": _named("footnote"),
    "fldSimple fld": _FIELD,
    "relIds": _named("SmartArt diagram"),
    "comment cm": _named("comment"),
    "sp cxnSp wsp": _SHAPE,
    "threadedComment": _named("threaded comment"),
    "bookmarkStart": _named("bookmark"),
    "sdt": _named("content control"),
    "txbxContent": _named("text box", "text boxes"),
    "pic": _PICTURE,
    "tbl": _named("table"),
    "grpSp": _named("group of shapes", "groups of shapes"),
    "sectPr": _named("section"),
    "sheetProtection": Feature("the protection of {} sheet", "the protection of {} sheets"),
    "pane": _named("set of frozen panes", "sets of frozen panes"),
    "oMath": _named("equation"),
    "timing": _named("set of animations", "sets of animations"),
    "sparkline": _named("sparkline"),
    "cfRule": _named("conditional format"),
    "dataValidation": _named("validation"),
    "mergeCell": _named("merged range"),
    "definedName": _named("defined name"),
}
_BY_TAG = {tag: feature for tags, feature in _BY_TAGS.items() for tag in tags.split()}
_PAGE_BREAK, _CHART_SETTING = _named("page break"), _named("chart setting")


def losses_in(comparison: Comparison) -> list[str]:
    """Return what the new file has fewer of, most first, each as a phrase such as "2 charts"."""
    old, new = comparison.old.package, comparison.new.package
    fewer = _fewer(old, new, comparison.not_counted, comparison.implied)
    return _phrases(fewer + comparison.report.losses)


def counted_losses(before: bytes, after: bytes) -> list[str]:
    """Like `losses_in`, but only by counting, which is much quicker than comparing."""
    return _phrases(_fewer(Package(before), Package(after), (set(), set()), set()))


def _phrases(lost: Counter[Feature]) -> list[str]:
    return [feature.counted(number) for feature, number in lost.most_common()]


def _fewer(
    old: Package, new: Package, left_out: tuple[set[str], set[str]], implied: set[Element]
) -> Counter[Feature]:
    unchanged = set(old.names) - set(old.differing_from(new)) - left_out[0] - left_out[1]
    had = _count(old, implied, skipping=unchanged | left_out[0])
    has = _count(new, implied, skipping=unchanged | left_out[1])
    if old.kind == "deck" and had[_SHAPE] > has[_SHAPE]:
        has[_SHAPE] += min(_tags_for_pictures(old), max(has[_PICTURE] - had[_PICTURE], 0))
    return had - has


def outline_tree(package: Package, part: str) -> Element | None:
    """Return an XML part's tree, without a sheet's rows. Return None for any other part."""
    if not part.endswith(".xml") or part.startswith("customXml/"):
        return None
    try:
        if package.kind == "workbook":
            book = package.view(Book)
            sheets = {book.parts[name]: name for name in book.sheets}
            if part in sheets:
                return book.grid(sheets[part]).frame
            if part in package.related(package.main, "sharedStrings", "calcChain"):
                return None
        return package.xml(part)
    except UnreadableFile:
        return None


def _count(package: Package, implied: set[Element], skipping: set[str]) -> Counter[Feature]:
    counts: Counter[Feature] = Counter()
    for part in package.reachable_from() - skipping:
        counts.update(each for pattern, each in _BY_PART.items() if re.fullmatch(pattern, part))
        if (root := outline_tree(package, part)) is not None:
            counts.update(_features_in(root, implied))
    return Counter(dict(sorted(counts.items())))


def _tags_for_pictures(deck: Package) -> int:
    """Count the shapes that are one template tag. One that `fill` makes a picture is not lost."""
    shapes = (x for part in deck.related(deck.main, "slide") for x in deck.xml(part).iter("{*}sp"))
    return sum(bool(_ONE_TAG.fullmatch(text_within(each))) for each in shapes)


def _features_in(root: Element, implied: set[Element]) -> Iterator[Feature]:
    for each in root.iter([f"{{*}}{tag}" for tag in _BY_TAG]):
        is_cursor = "_GoBack" in each.values()  # That bookmark is only where the last edit was.
        is_implied = each in implied or (tag_of(root) == "notes" and _is_on_every_page(each))
        if not is_cursor and not is_implied and not is_fallback(each):
            yield _BY_TAG[tag_of(each)]
    for each in root.iter("{*}fldChar"):
        if "begin" in each.values() and each not in implied and not is_fallback(each):
            yield _FIELD
    yield from (_CHART for _ in root.iterfind(".//{*}graphicData/{*}chart"))
    yield from (_PAGE_BREAK for each in root.iter("{*}br") if "page" in each.values())
    if tag_of(root) == "chartSpace":
        first = root.find(".//{*}ser")
        for setting in root.iter("{*}ext", "{*}userShapes", "{*}spPr"):
            if ancestor_of(setting, "ser") in (None, first):  # The later series may come and go.
                yield _CHART_SETTING


def _is_on_every_page(element: Element) -> bool:
    """Return whether something is a placeholder or a field, which come with a page of notes."""
    return tag_of(element) == "fld" or element.find("{*}nvSpPr/*/{*}ph") is not None
