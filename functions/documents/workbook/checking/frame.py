"""Checks what a worksheet has around its rows: columns, merged ranges, rules and links."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

from functions.documents.addresses import Address
from functions.documents.findings import Fault, Finding, repeats
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, namespace_of, parent_of, tag_of
from functions.documents.templates.checking import tags_in
from functions.documents.workbook.areas import LAST_COLUMN, LAST_ROW, Area, Cells, Sheet, area_named
from functions.documents.workbook.checking.formulas import FormulaChecker
from functions.documents.workbook.checking.rows import index_in
from functions.documents.workbook.strings import unescaped

_OUT_OF_ORDER = Fault("damage", "<{subject}> comes after <{later}>. Move it before that.")
_REPEATED = Fault("damage", "The sheet has <{subject}> twice. Put their content into one.")
_UNKNOWN = Fault("damage", "<{subject}> does not belong directly in <worksheet>. Remove it.")
_NO_SHEET_DATA = Fault("damage", "The sheet has no <sheetData>. Add one, even if it is empty.")
_EMPTY = Fault("damage", "<{subject}> is empty. Remove it along with its last entry.")
_BAD_RANGE = Fault(
    "damage", "<{subject}> is for {name!r}, which is no range. Write one like A1:B2."
)
_BAD_COLUMNS = Fault(
    "damage", "A <col> is for columns {min} to {max}. Number them from 1 to 16,384, lowest first."
)
_OVERLAPPING_COLUMNS = Fault(
    "damage", "Two <col> elements describe these columns. Narrow one, so that they do not overlap."
)
_OVERLAPPING_MERGES = Fault(
    "damage", "This merged range overlaps the merged range {other}. Unmerge one of them."
)
_LONG_MESSAGE = Fault(
    "damage",
    "The validation's {subject} has {length} characters, and Excel allows {most}. Shorten it.",
)
_NO_SUCH_FORMAT = Fault(
    "damage",
    "The conditional format uses the dxfId {index}, but the styles have {count}, numbered from 0. "
    "Add its format to <dxfs>.",
)

WORKSHEET_ORDER = """
    sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection
    protectedRanges scenarios autoFilter sortState dataConsolidate customSheetViews mergeCells
    phoneticPr conditionalFormatting dataValidations hyperlinks printOptions pageMargins pageSetup
    headerFooter rowBreaks colBreaks customProperties cellWatches ignoredErrors smartTags drawing
    legacyDrawing legacyDrawingHF drawingHF picture oleObjects controls webPublishItems tableParts
    extLst
""".split()  # noqa: SIM905
_REPEATABLE = ("cols", "conditionalFormatting")
_NEVER_EMPTY = ("cols", "mergeCells", "hyperlinks", "sheetViews")
_RANGE_ATTRIBUTES = {
    "autoFilter": "ref",
    "conditionalFormatting": "sqref",
    "dataValidation": "sqref",
    "hyperlink": "ref",
    "mergeCell": "ref",
}
_LONGEST_MESSAGES = {"promptTitle": 32, "errorTitle": 32, "prompt": 255, "error": 255}
_RULES = {
    "dataValidation": "validation's formula",
    "conditionalFormatting": "conditional format's formula",
    "sparkline": "sparkline's source",
}


def check_frame(package: Package, sheet: str, frame: Element) -> Iterator[Finding]:
    """Find the faults of a worksheet, given its XML without the rows."""
    place = Address.of(Sheet(sheet))
    yield from _check_children(frame, place)
    yield from _check_columns(sheet, frame)
    for element in frame.iter([f"{{{namespace_of(frame)}}}{each}" for each in _RANGE_ATTRIBUTES]):
        for name in element.get(_RANGE_ATTRIBUTES[tag_of(element)], "").split():
            if area_named(name) is None:
                yield _BAD_RANGE.at(place, subject=tag_of(element), name=name)
    for area, other in overlaps(merged_areas(frame)):
        yield _OVERLAPPING_MERGES.at(Address.of(Cells(sheet, area)), other=other)
    for rule in frame.iter([f"{{*}}{each}" for each in _RULES]):
        yield from _check_rule(package, sheet, rule)
    for link in frame.iterfind("{*}hyperlinks/{*}hyperlink[@location]"):
        if link.get(package.relationship_attribute("id")) is None:
            where = _first_range(sheet, link.get("ref"))
            yield from package.view(FormulaChecker).check_link(link.get("location", ""), where)
    for each in frame.iterfind("{*}headerFooter/{*}*"):
        yield from tags_in(each.text or "", place, where=" its printed header or footer")


def merged_areas(frame: Element) -> list[Area]:
    """Return a sheet's merged ranges, without any that is malformed."""
    names = (each.get("ref") for each in frame.iterfind("{*}mergeCells/{*}mergeCell"))
    return [area for name in names if (area := area_named(name))]


def overlaps(areas: Iterable[Area]) -> Iterator[tuple[Area, Area]]:
    """Yield each area that overlaps one which starts before it, together with that one."""
    # Going down the sheet, this holds the last area in each column, from left to right.
    latest: list[Area] = []
    for area in sorted(areas):
        start = bisect_left(latest, area.left, key=lambda each: each.right)
        end = bisect_left(latest, area.right + 1, key=lambda each: each.left)
        if other := next((each for each in latest[start:end] if each.overlaps(area)), None):
            yield area, other
        else:
            latest[start:end] = [area]


def _check_children(frame: Element, place: Address) -> Iterator[Finding]:
    children = list(frame.iterchildren(f"{{{namespace_of(frame)}}}*"))
    names = [tag_of(each) for each in children]
    if "sheetData" not in names:
        yield _NO_SHEET_DATA.at(place)
    for name in repeats(names, lambda each: None if each in _REPEATABLE else each):
        yield _REPEATED.at(place, subject=name)
    later = WORKSHEET_ORDER[0]
    for name, child in zip(names, children, strict=True):
        if name not in WORKSHEET_ORDER:
            yield _UNKNOWN.at(place, subject=name)
            continue
        if WORKSHEET_ORDER.index(name) < WORKSHEET_ORDER.index(later):
            yield _OUT_OF_ORDER.at(place, subject=name, later=later)
        if name in _NEVER_EMPTY and len(child) == 0:
            yield _EMPTY.at(place, subject=name)
        later = name


def _check_columns(sheet: str, frame: Element) -> Iterator[Finding]:
    areas = []
    for each in frame.iterfind("{*}cols/{*}col"):
        first, last = (index_in(each.get(name, ""), LAST_COLUMN + 2) for name in ("min", "max"))
        if first and last and first <= last:
            areas.append(Area(1, first, LAST_ROW, last))
        else:
            yield _BAD_COLUMNS.at(
                Address.of(Sheet(sheet)), min=each.get("min"), max=each.get("max")
            )
    for area, _ in overlaps(areas):
        yield _OVERLAPPING_COLUMNS.at(Address.of(Cells(sheet, area)))


def _check_rule(package: Package, sheet: str, rule: Element) -> Iterator[Finding]:
    """Check a validation, a conditional format or a sparkline."""
    place = _first_range(sheet, rule.get("sqref") or rule.findtext("{*}sqref"))
    formulas = package.view(FormulaChecker)
    for each in rule.iter("{*}formula", "{*}formula1", "{*}formula2", "{*}f"):
        if each.text and each.text.strip() and tag_of(parent_of(each)) != "cfvo":
            yield from formulas.check(each.text, sheet, place, _RULES[tag_of(rule)])
    for name, most in _LONGEST_MESSAGES.items():
        if (length := len(unescaped(rule.get(name, "")))) > most:
            yield _LONG_MESSAGE.at(place, subject=name, length=length, most=most)
    for each in rule.iterfind("{*}cfRule[@dxfId]"):
        count = package.view(format_count)
        if index_in(each.get("dxfId", ""), count) is None:
            yield _NO_SUCH_FORMAT.at(place, index=each.get("dxfId"), count=count)


def format_count(package: Package) -> int:
    """Return how many formats a conditional format can choose from."""
    parts = package.related(package.main, "styles")
    return sum(len(package.xml(each).findall("{*}dxfs/{*}*")) for each in parts)


def _first_range(sheet: str, names: str | None) -> Address:
    area = area_named(next(iter((names or "").split()), None))
    return Address.of(Cells(sheet, area) if area else Sheet(sheet))
