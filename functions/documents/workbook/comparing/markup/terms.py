"""A reviewer's words for the elements and attributes of a workbook."""

from collections.abc import Callable
from itertools import pairwise

from functions.documents.addresses import Named
from functions.documents.compare.markup import Term, by_attribute, terms
from functions.documents.compare.units import colour, on_off
from functions.documents.workbook.aligning.following import respelled
from functions.documents.workbook.formulas.tokens import Kind, tokenize
from functions.documents.workbook.strings import unescaped

COLOURS = """
    x:color x:fgColor x:bgColor x:tabColor x14:colorSeries x14:colorNegative x14:colorAxis
    x14:colorMarkers x14:colorFirst x14:colorLast x14:colorHigh x14:colorLow x14:borderColor
    x14:fillColor x14:negativeFillColor x14:negativeBorderColor x14:axisColor
"""
_THEME_COLOURS = (
    *("background", "text", "second background", "second text"),
    *(f"accent {number}" for number in range(1, 7)),
    *("link", "followed link"),
)
_DXF_ATTRIBUTES = {
    "x:cfRule x:tableStyleElement x:colorFilter x:sortCondition x:format": {"dxfId": "format"},
    "x:table x:tableColumn": {
        "dataDxfId": "format of the data",
        "headerRowDxfId": "format of the header",
        "totalsRowDxfId": "format of the totals",
        "tableBorderDxfId": "border",
        "headerRowBorderDxfId": "border of the header",
        "totalsRowBorderDxfId": "border of the totals",
    },
}
DXF_LABELS = {
    f"{element}@{name}": label
    for elements, labels in _DXF_ATTRIBUTES.items()
    for element in elements.split()
    for name, label in labels.items()
}
_ACTIONS = {
    "formatCells": "formatting cells",
    "formatColumns": "formatting columns",
    "formatRows": "formatting rows",
    "insertColumns": "inserting columns",
    "insertRows": "inserting rows",
    "insertHyperlinks": "inserting links",
    "deleteColumns": "deleting columns",
    "deleteRows": "deleting rows",
    "selectLockedCells": "selecting locked cells",
    "selectUnlockedCells": "selecting unlocked cells",
    "sort": "sorting",
    "autoFilter": "filtering",
    "pivotTables": "using pivot tables",
}
_THEME_FONTS = {"minor": "text", "major": "headings"}
_CALCULATION_MODES = {"auto": "automatic", "autoNoTable": "automatic but for data tables"}


def number(value: str) -> str:
    """Show a number in one spelling."""
    return f"{float(value):.10g}"


def _of_colours(attribute: str) -> str:
    return " ".join(f"{each}@{attribute}" for each in COLOURS.split())


def _theme_colour(index: str) -> str:
    return "of the theme's " + dict(enumerate(_THEME_COLOURS)).get(int(index), f"slot {index}")


def _tint(value: str) -> str:
    tint = float(value)
    return f"{abs(tint):.1%} {'darker' if tint < 0 else 'lighter'}"


def rgb_colour(value: str) -> str:
    """Show a colour without its opacity, which Excel ignores."""
    return colour(value[2:].upper() if len(value) == 8 else value.upper())


def _as_formula(text: str) -> str:
    """Show a rule's formula without the spaces after its commas, which some programs drop."""
    tokens = tokenize(f"={respelled(text)}")
    kept = (b for a, b in pairwise(tokens) if (a.kind, b.kind) != (Kind.COMMA, Kind.SPACE))
    return repr("=" + "".join(each.text for each in kept))


def _verbatim(text: str) -> str:
    return text


def _either(on: str, off: str) -> Callable[[str], str]:
    return lambda value: {"1": on, "0": off}.get(value, value)


def _whole(label: str, *attribute_names: str) -> Term:
    """Return the term for a setting that is told from its siblings by some attributes."""
    return Term(label, "setting", identify=by_attribute(*attribute_names))


_FORMATS = terms(
    "format",
    {
        "x:font x:rPr x:fill x:dxf x:colors x:sheetFormatPr": "",
        "x:name x:rFont": "font",
        "x:sz": ("font size", lambda size: f"{number(size)} pt"),
        "x:b": ("bold", on_off),
        "x:i": ("italic", on_off),
        "x:strike": ("strikethrough", on_off),
        "x:u": "underline",
        "x:vertAlign": "position",
        "x:family": "font family",
        "x:charset": "character set",
        "x:scheme": ("the theme's font for", lambda use: _THEME_FONTS.get(use, use)),
        "x:color": "colour",
        "x:fgColor": "colour",
        "x:bgColor": "background",
        "x:tabColor": "tab colour",
        _of_colours("rgb"): ("", rgb_colour),
        _of_colours("theme"): ("", _theme_colour),
        _of_colours("tint"): ("", _tint),
        _of_colours("indexed"): "number",
        _of_colours("auto"): ("", _either("automatic", "")),
        "x:rgbColor": "",
        "x:rgbColor@rgb": ("", rgb_colour),
        "x:indexedColors": "palette",
        "x:patternFill": "fill",
        "x:patternFill@patternType x:numFmt@formatCode": "",
        "x:gradientFill": "gradient fill",
        "x:gradientFill@degree x:stop@position": ("at", number),
        "x:numFmt": "number format",
        " ".join(f"x:{x}@style" for x in ("left", "right", "top", "bottom", "diagonal")): "",
        "x:alignment@horizontal": "aligned",
        "x:alignment@vertical": "vertically aligned",
        "x:alignment@wrapText": ("wrap text", on_off),
        "x:alignment@shrinkToFit": ("shrink to fit", on_off),
        "x:alignment@textRotation": "rotation",
        "x:xf@quotePrefix": ("leading apostrophe", on_off),
        "x:rPh": "phonetic guide",
        "x:phoneticPr": "phonetic settings",
        "x:col@width": ("column width", number),
        "x:row@ht": ("row height", lambda height: f"{number(height)} pt"),
        "x:sheetFormatPr@defaultRowHeight": ("default row height", number),
        "x:sheetFormatPr@defaultColWidth": ("default column width", number),
        "x:sheetFormatPr@baseColWidth": "base column width",
        "x:sheetFormatPr@customHeight": ("default row height fixed", on_off),
        "x:tableStyles": "table styles",
        "x:tableStyleInfo": "table style",
        "x14:slicerStyles": "slicer styles",
        "x15:timelineStyles": "timeline styles",
        "x:cfRule x14:cfRule": "conditional format",
        "x:cfRule@stopIfTrue": ("stop if true", on_off),
        "x:cfvo x14:cfvo": "threshold",
        "x14:sparklineGroup": "sparklines",
        **{name: (label, _verbatim) for name, label in DXF_LABELS.items()},
    },
)
_SETTINGS = terms(
    "setting",
    {
        "x:workbookPr x15:workbookPr x14:workbookPr x:bookViews x:sheetPr x:sheetViews": "",
        "x:protectedRanges x:ignoredErrors x:externalReferences x:pivotCaches x:tableColumns": "",
        "x:dataValidations x14:dataValidations x:controls x:oleObjects x:customProperties": "",
        "x:workbookPr@date1904": ("dates counted from", _either("1904", "1900")),
        "x:workbookView": "window",
        "x:workbookProtection": "protection of the workbook",
        "x:fileSharing": "password to modify",
        "x:calcPr": "calculation",
        "x:calcPr@calcMode": ("", lambda mode: _CALCULATION_MODES.get(mode, mode)),
        "x:calcPr@iterate": ("of circular references by iteration", on_off),
        "x:calcPr@fullPrecision": ("with precision as displayed", _either("off", "on")),
        "x:sheetProtection": "protection",
        "x:sheetProtection@sheet": ("of the cells", on_off),
        "x:sheetProtection@objects": ("of drawings", on_off),
        "x:sheetProtection@scenarios": ("of scenarios", on_off),
        "x:sheetProtection@password x:sheetProtection@hashValue": "password with the hash",
        **{
            f"x:sheetProtection@{name}": (action, _either("forbidden", "allowed"))
            for name, action in _ACTIONS.items()
        },
        "x:protection@locked": ("", _either("locked", "unlocked")),
        "x:protection@hidden": ("formula", _either("hidden when protected", "shown")),
        "x:sheetView": "view",
        "x:sheetView@zoomScale": ("zoom", lambda zoom: f"{zoom}%"),
        "x:sheetView@showGridLines": ("gridlines", on_off),
        "x:sheetView@showZeros": ("zeros shown", on_off),
        "x:sheetView@showFormulas": ("formulas shown", on_off),
        "x:sheetView@showRowColHeaders": ("headings", on_off),
        "x:pane": "panes",
        "x:pane@state": "",
        "x:pane@xSplit": "after column",
        "x:pane@ySplit": "after row",
        "x:outlinePr": "outline",
        "x:row@outlineLevel x:col@outlineLevel": "outline level",
        "x:row@collapsed x:col@collapsed": ("collapsed", on_off),
        "x:row@ph x:col@phonetic x:c@ph": ("phonetic guides shown", on_off),
        "x:pageSetup x:pageSetUpPr": "page set-up",
        "x:pageSetUpPr@fitToPage": ("fit to page", on_off),
        "x:printOptions@gridLines": ("gridlines", on_off),
        "x:printOptions@headings": ("headings", on_off),
        "x:printOptions@horizontalCentered": ("centred across the page", on_off),
        "x:printOptions@verticalCentered": ("centred down the page", on_off),
        "x:headerFooter@alignWithMargins": ("header and footer aligned with the margins", on_off),
        "x:headerFooter@differentFirst": ("own header and footer for the first page", on_off),
        "x:headerFooter@differentOddEven": ("own header and footer for even pages", on_off),
        "x:sheetPr@codeName x:workbookPr@codeName": "name for macros",
        "x:pageMargins": "page margins",
        "x:printOptions": "printing",
        "x:rowBreaks": "page breaks between rows",
        "x:colBreaks": "page breaks between columns",
        "x:brk": "break",
        "x:brk@id": "after",
        "x:brk@man": ("", _either("manual", "automatic")),
        "x:autoFilter": "filter",
        "x:sortState": "last sort",
        "x:sortCondition": "by",
        "@ref @sqref": "range",
        "xm:sqref": "at",
        "x:dataValidation x14:dataValidation": "validation",
        "x:formula x:formula1 xm:f": ("", _as_formula),
        "x:formula2": ("and", _as_formula),
        "x14:formula1 x14:sparklines x14:sparklineGroups": "",
        "x14:formula2": "and",
        "@showDropDown": ("list's arrow", _either("hidden", "shown")),
        "@allowBlank": ("blanks allowed", on_off),
        "@showErrorMessage": ("error shown", on_off),
        "@showInputMessage": ("prompt shown", on_off),
        "x:oddHeader": "page header",
        "x:oddFooter": "page footer",
        "x:evenHeader": "header of even pages",
        "x:evenFooter": "footer of even pages",
        "x:firstHeader": "header of the first page",
        "x:firstFooter": "footer of the first page",
        "x:headerFooter x14:table": "",
        "x:rowItems": "row headings",
        "x:colItems": "column headings",
        "x:hyperlink": "link",
        "x:hyperlink@r:id x:hyperlink@location": "to",
        "x:externalReference": "external link",
        "x:externalBook@r:id": "at",
        "x:pivotCache": "pivot cache",
        "x:functionGroups": "function groups",
        "x:webPublishing": "web publishing",
        "x:customSheetViews x:customWorkbookViews": "custom views",
        "x:scenarios": "scenarios",
        "x:dataConsolidate": "consolidation",
        "x:sheetCalcPr": "calculation",
        "x:control": "control",
        "x:oleObject": "embedded object",
        "x:picture": "background picture",
        "x:legacyDrawingHF": "pictures in the header and footer",
        "x14:slicerList x15:slicerCaches x14:slicerCaches": "slicers",
        "x15:timelineRefs x15:timelineCacheRefs": "timelines",
        "x:table": "table",
        "x:tableColumn@name": ("name", lambda name: repr(unescaped(name))),
        "x:table@totalsRowCount": "rows of totals",
        "x:table@headerRowCount": "rows of headings",
        "x:c@vm": "picture or data type number",
        "x:c@cm": "cell metadata number",
        "x:f@r1": "data table with the input",
        "x:f@r2": "and the input",
        "x:f@dt2D x:f@dtr": ("data table by rows", on_off),
    },
)
_OTHER_KINDS = {
    **terms(None, {"x:extLst x:ext xdr:wsDr xml xtc:ThreadedComments": ""}),
    **terms(
        "visibility",
        {
            "x:row@hidden x:col@hidden x:definedName@hidden": ("", _either("hidden", "visible")),
            "x:sheet@state": ("", lambda state: state.replace("veryHidden", "very hidden")),
            "x:sheetFormatPr@zeroHeight": ("rows hidden by default", on_off),
            "x:workbookView@visibility": "",
            "x:workbookView@showSheetTabs": ("sheet tabs", on_off),
            "x:workbookPr@showObjects": "drawings shown",
            "xvml:Visible": "always shown",
        },
    ),
    **terms(
        "formula",
        {"x:calculatedColumnFormula": "formula", "x:totalsRowFormula": "formula of the total"},
    ),
    "x:mergeCell": Term("cells merged", "structure"),
    "xtc:text": Term("", "text"),
    "x:protectedRange": _whole("range that may be edited", "name"),
    "x:ignoredError": _whole("errors not flagged", "sqref"),
    "x:filterColumn": _whole("column", "colId"),
    "x:customPr": _whole("custom property", "name"),
    "x:tableStyle": Term("style", "format", identify=by_attribute("name")),
    "x:tableColumn": Term(
        "column",
        "setting",
        identify=by_attribute("id"),
        step=lambda node: Named("column", unescaped(node.element.get("name", ""))),
    ),
    "xtc:threadedComment": Term(
        "comment",
        "text",
        identify=by_attribute("id"),
        step=lambda node: Named("comment on", node.element.get("ref", "")),
    ),
    "xtc:person": _whole("person", "id"),
}

TERMS = _FORMATS | _SETTINGS | _OTHER_KINDS
