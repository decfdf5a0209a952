"""The differences between two workbooks that mean nothing.

Others need no entry, because the comparers work with what the XML stands for:

- the order of the tables of strings and styles, and the removal of entries that nothing uses
- inline against shared strings, how text is split into runs, and shared against separate formulas
- the spelling of a number, a colour or a reference, and how columns are grouped into `col` elements
- the numbers that give conditional formats their order, as long as that order stays
- what does not show: the background of a solid fill, and inner borders of a merged range
- the values that a chart has copied from its cells, as long as they agree with those

A few of the attributes listed here matter in one case, which a comparer then reports: a `tabRatio`
that hides the tabs, a `topLeftCell` under frozen panes, an `apply...` that is off for something
which a format has, and a `fullCalcOnLoad` that was removed though nothing calculated.
"""

from collections.abc import Callable

from functions.documents.compare.markup import Markup, if_empty, names
from functions.documents.compare.nodes import Node
from functions.documents.workbook.comparing.markup.defaults import DEFAULTS

_SELECTION_AND_WINDOW = """
    x:selection x:pivotSelection x:sheetView@tabSelected x:sheetView@topLeftCell
    x:pane@topLeftCell x:pane@activePane x:workbookView@activeTab x:workbookView@firstSheet
    x:workbookView@xWindow x:workbookView@yWindow x:workbookView@windowWidth
    x:workbookView@windowHeight x:workbookView@tabRatio x:sheetView@zoomScaleNormal
    x:sheetView@zoomScalePageLayoutView x:sheetView@zoomScaleSheetLayoutView x:mruColors
"""
_WHAT_EXCEL_WORKS_OUT = """
    x:dimension x:row@spans x:row@thickTop x:row@thickBot @x14ac:dyDescent @x14ac:knownFonts
    x:sheetFormatPr@outlineLevelRow x:sheetFormatPr@outlineLevelCol x:sheetPr@filterMode
    x:col@customWidth x:col@bestFit x:f@ca x:f@aca x:sst@uniqueCount x:rowBreaks@manualBreakCount
    x:colBreaks@manualBreakCount x:calcPr@fullCalcOnLoad x:calcPr@calcCompleted
    x:xf@applyNumberFormat x:xf@applyFont x:xf@applyFill x:xf@applyBorder x:xf@applyAlignment
    x:xf@applyProtection x:cellStyle@customBuiltin
"""
_COUNTED = """
    x:sst x:numFmts x:fonts x:fills x:borders x:cellStyleXfs x:cellXfs x:cellStyles x:dxfs
    x:tableStyles x:tableStyle x:mergeCells x:dataValidations x14:dataValidations x:tableParts
    x:tableColumns x:rowBreaks x:colBreaks x:pivotFields x:items x:rowFields x:colFields x:rowItems
    x:colItems x:dataFields x:pageFields x:cacheFields x:sharedItems x:pivotCacheRecords
    x:metadataTypes x:futureMetadata x:cellMetadata x:valueMetadata x:queryTableFields
"""
_ARBITRARY_IDS = """
    @xr:uid @xr2:uid @xr3:uid @xr9:uid @xr10:uid @xr16:uid xr:revisionPtr x:sheet@sheetId
    x:table@id x:comment@shapeId x14:cfRule@id x14:id o:idmap xdr:cNvPr@id
    x:pivotTableDefinition@r:id
"""
_THE_PROGRAM_THAT_SAVED = """
    x:fileVersion x:calcPr@calcId x:workbookPr@defaultThemeVersion x15ac:absPath xcalcf:calcFeatures
    x:dataValidations@xWindow x:dataValidations@yWindow x15:workbookPr@chartTrackingRefBase
    app:Application dcterms:created x:pivotCacheDefinition@refreshedDate
"""
_IGNORED = (_SELECTION_AND_WINDOW, _WHAT_EXCEL_WORKS_OUT, _ARBITRARY_IDS, _THE_PROGRAM_THAT_SAVED)


def _holds_nothing(node: Node) -> bool:
    """Return whether a wrapper has nothing in it, whatever it says that it is for."""
    return not (node.children or node.text) and node.attributes.keys() <= {"uri", "Requires"}


def _has_only(**attributes: str) -> Callable[[Node], bool]:
    return lambda node: node.attributes == attributes and not (node.children or node.text)


def _names_no_author(node: Node) -> bool:
    """openpyxl puts its own name where there was none."""
    return node.text in ("", "openpyxl") and not (node.attributes or node.children)


def _protects_nothing(node: Node) -> bool:
    return not node.attributes.keys() & {"sheet", "content", "objects", "scenarios"}


def _only_names_a_font(node: Node) -> bool:
    """Return whether settings for phonetic guides are those that Excel writes unasked."""
    settings = {name: value for name, value in node.attributes.items() if name != "fontId"}
    return settings in ({}, {"type": "noConversion"}) and not node.children


MEANINGLESS = Markup(
    ignored=names(" ".join(_IGNORED)) | {f"{each}@count" for each in _COUNTED.split()},
    ignored_parts=names("calcChain sharedStrings"),
    ignored_if={
        **if_empty("""
            x:workbookPr x:workbookProtection x:bookViews x:workbookView x:definedNames x:calcPr
            x:sheetPr x:outlinePr x:pageSetUpPr x:sheetViews x:sheetView x:sheetFormatPr x:cols
            x:mergeCells x:dataValidations x14:dataValidations x14:conditionalFormattings
            x:hyperlinks x:printOptions x:pageSetup x:headerFooter x:oddHeader x:oddFooter
            x:evenHeader x:evenFooter x:firstHeader x:firstFooter x:rowBreaks x:colBreaks
            x:tableParts x:extLst x:colors x:tableStyles x:alignment x:protection x:left x:right
            x:top x:bottom x:start x:end x:diagonal x:vertical x:horizontal x:externalReferences
            x:pivotCaches x:sheetDataSet x:formula1 x:formula2 x14:slicerStyles x15:timelineStyles
            x14:workbookPr x15:workbookPr mc:AlternateContent a:ln c:spPr
        """),
        **dict.fromkeys(["x:ext", "mc:Choice"], _holds_nothing),
        "x:sheetProtection": _protects_nothing,
        "dc:creator": _names_no_author,
        "c:gapWidth": _has_only(val="150"),
        "x:phoneticPr": _only_names_a_font,
        "a:prstDash": _has_only(val="solid"),
    },
    defaults=DEFAULTS,
    unordered=names("""
        x:workbook x:worksheet x:styleSheet x:extLst x:font x:rPr x:dxf x:border x:tableStyles
        x:protectedRanges x:ignoredErrors x:pivotCaches xtc:ThreadedComments xtc:personList xml
        xvml:ClientData
    """),
)
