"""What the merge of XML must know about particular elements, by their local names."""

from collections.abc import Callable, Hashable

from functions.documents.drawing.plots import setting
from functions.documents.opc.xml import Element
from functions.documents.workbook.aligning.following import respelled
from functions.documents.workbook.checking.frame import WORKSHEET_ORDER
from functions.documents.workbook.strings import unescaped

Key = Callable[[Element], Hashable]


def ranges_in(listed: str | None) -> frozenset[str]:
    """Return the ranges of a `ref` or an `sqref`, whatever their order and spelling."""
    ranges = (each.split(":") for each in (listed or "").replace("$", "").upper().split())
    return frozenset(":".join(dict.fromkeys(corners)) for corners in ranges)


def plotted_range(series: Element) -> str:
    """Return the reference to the values of a chart's series."""
    values = (*series.iterfind("{*}val/*/{*}f"), *series.iterfind("{*}yVal/*/{*}f"))
    return "".join(respelled(each.text or "") for each in values)


def _attribute(name: str, default: str = "") -> Key:
    return lambda element: unescaped(element.get(name, default)).casefold()


def _ranges(name: str) -> Key:
    return lambda element: ranges_in(element.get(name))


def _child(name: str) -> Key:
    return lambda element: setting(element, name)


SET_KEYS: dict[str, Key] = {
    "mergeCell": _ranges("ref"),
    "hyperlink": _ranges("ref"),
    "dataValidation": _ranges("sqref"),
    "selection": _attribute("pane", "topLeft"),
    "definedName": lambda each: (_attribute("name")(each), each.get("localSheetId")),
    "property": _attribute("name"),
    **dict.fromkeys(["catAx", "dateAx", "valAx", "serAx"], _child("axId")),
}
"""What identifies an element among siblings whose order means nothing."""

LIST_KEYS: dict[str, Key] = {
    "ser": plotted_range,
    "brk": _attribute("id"),
    "filterColumn": _attribute("colId"),
    **dict.fromkeys(["row", "cell"], _attribute("r")),
    **dict.fromkeys(
        ["tableColumn", "tableStyle", "scenario", "cacheField", "dataField"], _attribute("name")
    ),
    **dict.fromkeys(["dPt", "dLbl", "legendEntry"], _child("idx")),
}
"""What recognises an element among ordered siblings. Failing that, its position does."""

COUNTED = ("mergeCells", "dataValidations", "rowBreaks", "colBreaks", "tableColumns", "tableStyles")
"""The lists that say how long they are."""

LISTS = ("mergeCells", "dataValidations", "rowBreaks", "colBreaks", "hyperlinks", "definedNames")
"""The elements that must go when their last child does."""

OPTIONAL = (
    *LISTS,
    *("sheetPr", "outlinePr", "pageSetUpPr", "printOptions", "pageSetup", "headerFooter"),
    *("workbookPr", "workbookProtection", "calcPr", "colors"),
)
"""The elements that say the same when they are absent as when they are empty."""

INDIVISIBLE = (
    "sharedItems",
    "groupItems",
    "numCache",
    "strCache",
    "multiLvlStrCache",
    "fmtScheme",
    "objectDefaults",
)
"""The elements that are replaced as a whole, since their children are known by position."""

_HASH = ("AlgorithmName", "HashValue", "SaltValue", "SpinCount")
SUPERSEDED = {
    "password": tuple(name[0].lower() + name[1:] for name in _HASH),
    "workbookPassword": tuple(f"workbook{name}" for name in _HASH),
    "revisionsPassword": tuple(f"revisions{name}" for name in _HASH),
    "style": ("AlternateContent",),
    "formula1": ("AlternateContent",),
}
"""For an attribute or an element, the newer siblings that Excel would prefer to its new value."""

_ORDERS = {
    "workbook": """
        fileVersion fileSharing workbookPr AlternateContent revisionPtr workbookProtection bookViews
        sheets functionGroups externalReferences definedNames calcPr oleSize customWorkbookViews
        pivotCaches smartTagPr smartTagTypes webPublishing fileRecoveryPr webPublishObjects extLst
    """,
    "chartsheet": """
        sheetPr sheetViews sheetProtection customSheetViews pageMargins pageSetup headerFooter
        drawing legacyDrawing legacyDrawingHF drawingHF picture webPublishItems extLst
    """,
    "chartSpace": """
        date1904 lang roundedCorners AlternateContent style clrMapOvr pivotSource protection chart
        spPr txPr externalData printSettings userShapes extLst
    """,
    "chart": """
        title autoTitleDeleted pivotFmts view3D floor sideWall backWall plotArea legend plotVisOnly
        dispBlanksAs showDLblsOverMax extLst
    """,
    "styleSheet": """
        numFmts fonts fills borders cellStyleXfs cellXfs cellStyles dxfs tableStyles colors extLst
    """,
    "title": "tx layout overlay spPr txPr extLst",
    "legend": "legendPos legendEntry layout overlay spPr txPr extLst",
    "dataValidation": "AlternateContent formula1 formula2",
}
ORDERS = {"worksheet": WORKSHEET_ORDER} | {tag: each.split() for tag, each in _ORDERS.items()}
"""The schema's order of children, where openpyxl drops some and so cannot show where others go."""
