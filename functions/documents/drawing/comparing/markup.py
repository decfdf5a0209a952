"""DrawingML as the diff knows it: the words for shapes and their text, and what means nothing."""

from functions.documents.addresses import Address
from functions.documents.compare.markup import (
    Markup,
    Term,
    attributes,
    by_attribute,
    if_empty,
    names,
    terms,
)
from functions.documents.compare.nodes import Node
from functions.documents.compare.parts.pair import PartPair
from functions.documents.compare.report import changes_in, not_repeating
from functions.documents.compare.units import (
    colour,
    degrees,
    emus,
    emus_as_points,
    hidden_or_shown,
    hundredth_points,
    on_off,
    thousandth_percent,
    verbatim,
)
from functions.documents.drawing.colours import fraction
from functions.documents.drawing.comparing.charts import CHARTS
from functions.documents.drawing.comparing.shapes import SHAPES, compare_shapes, describe_drawing
from functions.documents.drawing.comparing.text import DrawingTextComparer
from functions.documents.paragraphs.comparing.blocks import text_in
from functions.documents.paragraphs.comparing.tables import TableComparer


def _in_each_host(local_names: str, attribute: str = "") -> str:
    """Return these names with the prefix of every markup that can hold a shape."""
    prefixes = ("a", "p", "xdr", "cdr", "dsp", "dgm", "pic", "wps", "wpg", "wpc")
    return " ".join(f"{x}:{name}{attribute}" for x in prefixes for name in local_names.split())


def _of_runs(attribute: str) -> str:
    return " ".join(f"a:{name}@{attribute}" for name in ("rPr", "defRPr", "endParaRPr"))


def _of_shapes(attribute: str) -> str:
    return f"wp:docPr@{attribute} {_in_each_host('cNvPr', f'@{attribute}')}"


def _crop(value: str) -> str:
    shown = thousandth_percent(value)
    return f"{shown} (a blank margin)" if fraction(value) < 0 else shown


def _fitted(crop: Node) -> str | None:
    """Return the words for a crop by less than nothing, which leaves margins around the image."""
    left, top, right, bottom = sides = [fraction(crop.value(side)) for side in "ltrb"]
    if max(sides) > 0 or not any(sides):
        return None
    shares = (("width", left + right), ("height", top + bottom))
    filled = " and ".join(f"{1 / (1 - cut):.0%} of its {name}" for name, cut in shares if cut)
    return f"fitted inside its frame, filling {filled}"


_SHAPE_FORMATS = terms(
    "format",
    {
        _in_each_host("spPr grpSpPr xfrm txXfrm bodyPr style extLst"): "",
        "a:graphic a:graphicData pic:pic wps:wsp wps:txbx wpg:wgp wpc:wpc": "",
        _in_each_host("blipFill"): "picture",
        "a:blip a:stretch a:fillRect a:avLst a:ext": "",
        "a:off": "position",
        "a:off@x": ("from the left", emus),
        "a:off@y": ("from the top", emus),
        "a:ext@cx a:chExt@cx": ("width", emus),
        "a:ext@cy a:chExt@cy": ("height", emus),
        "a:chOff": "origin inside the group",
        "a:chExt": "size inside the group",
        _in_each_host("xfrm", "@rot"): ("rotation", degrees),
        "a:srcRect@l": ("left", _crop),
        "a:srcRect@t": ("top", _crop),
        "a:srcRect@r": ("right", _crop),
        "a:srcRect@b": ("bottom", _crop),
        "a:prstGeom": "outline shape",
        "a:prstGeom@prst": "",
        "a:custGeom": "custom outline shape",
        "a:solidFill": "colour",
        "a:noFill": "no fill",
        "a:gradFill": "gradient",
        "a:pattFill": "pattern",
        "a:srgbClr": ("", colour),
        "a:schemeClr": "from the theme",
        "a:prstClr a:sysClr": "",
        "a:alpha": ("opacity", thousandth_percent),
        "a:alphaModFix": "opacity",
        "a:alphaModFix@amt": ("", thousandth_percent),
        "a:lumMod": ("brightness times", thousandth_percent),
        "a:lumOff": ("brightness plus", thousandth_percent),
        "a:ln": "line",
        "a:ln@w": ("width", emus_as_points),
        "a:effectLst": "effects",
        "a:outerShdw a:innerShdw": "shadow",
        "a:normAutofit": "shrink text to fit",
        "a:spAutoFit": "resize to fit the text",
        "a:clrScheme": "colours",
        "a:fontScheme": "fonts",
        "a:fmtScheme": "effects",
        "a:majorFont": "for headings",
        "a:minorFont": "for text",
        "a:themeElements": "",
        "v:shape v:rect v:line v:oval v:roundrect v:group v:shapetype": "shape",
    },
)
_TEXT_FORMATS = terms(
    "format",
    {
        "a:rPr a:pPr a:lstStyle a:tblPr a:tcPr a:tblGrid": "",
        "a:defRPr": "text",
        "a:endParaRPr": "paragraph mark",
        _of_runs("sz"): ("font size", hundredth_points),
        _of_runs("b"): ("bold", on_off),
        _of_runs("i"): ("italic", on_off),
        _of_runs("u"): "underline",
        _of_runs("strike"): "strikethrough",
        _of_runs("lang"): "language",
        _of_runs("spc"): ("character spacing", hundredth_points),
        _of_runs("baseline"): ("raised by", thousandth_percent),
        "a:latin": "font",
        "a:ea": "East Asian font",
        "a:cs": "font for complex scripts",
        "a:latin@typeface a:ea@typeface a:cs@typeface a:buChar@char": "",
        "a:pPr@algn": "alignment",
        "a:pPr@lvl": ("level", lambda level: str(int(level) + 1)),
        "a:pPr@marL": ("left indent", emus),
        "a:pPr@indent": ("first line indent", emus),
        "a:buNone": "no bullet",
        "a:buChar": "bullet",
        "a:buAutoNum": "numbering",
        "a:lnSpc": "line spacing",
        "a:spcBef": "space before",
        "a:spcAft": "space after",
        "a:spcPct": ("", thousandth_percent),
        "a:spcPts": ("", hundredth_points),
        "a:tableStyleId": "table style",
        "a:gridCol": "column",
        "a:gridCol@w": ("width", emus),
        "a:tr@h": ("row height", emus),
        "a14:m": "equation",
    },
)
_SETTINGS = terms(
    "setting",
    {
        _in_each_host("nvSpPr nvPicPr nvCxnSpPr nvGrpSpPr nvGraphicFramePr nvPr cNvPr"): "",
        _in_each_host("cNvSpPr cNvPicPr cNvCxnSpPr cNvGrpSpPr cNvGraphicFramePr"): "",
        "wp:docPr": "",
        _of_shapes("id"): "internal number",
        _of_shapes("descr"): "alternative text",
        "a:spLocks a:picLocks a:graphicFrameLocks a:grpSpLocks": "locks",
        "a:hlinkClick": "link",
        "a:hlinkHover a:hlinkMouseOver": "link on hovering",
        "a:hlinkClick@r:id a:hlinkHover@r:id": "to",
        "a:blip@r:link": "linked from",
        "xdr:sp@macro xdr:pic@macro xdr:graphicFrame@macro": "runs the macro",
        "xdr:sp@textlink": "shows the cell",
        "xdr:clientData": "",
    },
)
_OTHER_KINDS = {
    **terms("visibility", {_of_shapes("hidden"): ("", hidden_or_shown)}),
    **terms("structure", {"a:tc@gridSpan": "columns spanned", "a:tc@rowSpan": "rows spanned"}),
    **terms("structure", {"a:tc@hMerge a:tc@vMerge": ("merged", on_off)}),
    **terms("format", {"xdr:from": "top left", "xdr:to": "bottom right", "xdr:ext xdr:pos": ""}),
    **terms(None, {_in_each_host("txBody tr tc"): "", "dgm:t dgm:ptLst dgm:cxnLst": ""}),
}


def _field(node: Node) -> str:
    """Return what a field shows, as in "slide number field"."""
    type = node.value("type") or ""
    name = {"slidenum": "slide number", "datetime": "date"}.get(type.rstrip("0123456789"))
    return f"{name} field" if name else f"field {type!r}"


def _smartart_item(node: Node) -> str:
    return f"item {text!r}" if (text := text_in(node)) else "layout item"


def _smartart_part(label: str) -> Term:
    def describe(root: Node) -> str:
        return f"{label} with the text {_text.summary(root)!r}"

    return Term(label, "format", describe=describe)


def _compare_smartart_copies(parts: PartPair) -> None:
    """Compare the shapes that Office drew from a diagram's data, without repeating the data."""
    report = parts.comparison.report
    owner = Address(parts.address.steps[:-1])
    of_data = (each for each in report.lines if each.change.location.has("SmartArt"))
    shown = changes_in([each for each in of_data if each.change.location.is_within(owner)])
    with report.diverted() as lines:
        parts.compare_trees()
    changes = list(not_repeating(changes_in(lines), shown))
    for each in changes:
        if each.kind not in _REDRAWN:
            report.add(each)
    if redrawn := [each.in_full() for each in changes if each.kind in _REDRAWN]:
        parts.comparison.add(parts.address, "format", None, f"redrawn: {'; '.join(redrawn)}")


_REDRAWN = ("format", "structure", "setting")
_text = DrawingTextComparer()
_tables = TableComparer(_text, "a")
_ANCHORS = "xdr:twoCellAnchor xdr:oneCellAnchor xdr:absoluteAnchor"
_GROUPS = "p:spTree p:grpSp xdr:grpSp cdr:grpSp dsp:spTree dsp:grpSp"
_IDS_OF_EDITS = "a16:creationId a16:rowId a16:colId p14:creationId p14:modId"
_STATE_OF_THE_SPELLING_CHECK = "@dirty @err @smtClean"

DRAWING = CHARTS | Markup(
    terms={
        **_SHAPE_FORMATS,
        **_TEXT_FORMATS,
        **_SETTINGS,
        **_OTHER_KINDS,
        "a:srcRect": Term("crop", "format", paraphrase=_fitted),
        "v:textpath@string": Term("", "text", verbatim),
        "v:textpath": Term("WordArt"),
        **dict.fromkeys([*SHAPES, *_ANCHORS.split()], Term("", describe=describe_drawing)),
        "a:fld": Term("field", "setting", describe=_field),
        "a:tbl": Term("", describe=_tables.describe_table),
        "dgm:cxn": Term(
            "connection",
            "format",
            describe=lambda node: "connection",
            identify=by_attribute("modelId"),
        ),
        "dsp:sp": Term("", "format", describe=describe_drawing),
        "a:font": Term("font", identify=by_attribute("script")),
        "dgm:pt": Term("", "format", describe=_smartart_item, identify=by_attribute("modelId")),
    },
    comparers={
        **dict.fromkeys(_GROUPS.split(), compare_shapes),
        **dict.fromkeys(
            f"{_in_each_host('txBody')} c:rich cx:rich dgm:t".split(), _text.compare_blocks
        ),
        "a:p": _text.compare_paragraphs,
        "a:tbl": _tables.compare_tables,
        "a:tr": _tables.compare_rows,
    },
    part_comparers={"diagramDrawing": _compare_smartart_copies},
    parts={
        **terms(
            "format",
            {
                "theme themeOverride": "theme",
                "diagramLayout": "SmartArt layout",
                "diagramQuickStyle": "SmartArt style",
                "diagramColors": "SmartArt colours",
                "vmlDrawing": "older drawing",
            },
        ),
        "diagramData": _smartart_part("SmartArt"),
        "diagramDrawing": _smartart_part("SmartArt copy"),
        "drawing": Term("drawing"),
    },
    ignored=names(f"{_IDS_OF_EDITS} {_STATE_OF_THE_SPELLING_CHECK} dsp:dataModelExt@relId"),
    ignored_if={
        **if_empty("a:rPr a:pPr a:endParaRPr a:lstStyle a:tcPr a:avLst c:layout c:extLst"),
        **if_empty(f"a:srcRect {_in_each_host('extLst')}"),
        **dict.fromkeys(
            ["a:ext", "p:ext", "c:ext"],
            lambda node: node.attributes.keys() == {"uri"} and not node.has_content,
        ),
    },
    defaults={
        **dict.fromkeys(_of_shapes("hidden").split(), "0"),
        **dict.fromkeys(_of_shapes("descr").split(), ""),
        **attributes(_in_each_host("xfrm"), rot="0", flipH="0", flipV="0"),
        **attributes("a:srcRect", l="0", t="0", r="0", b="0"),
        **attributes("a:pPr", lvl="0"),
        **attributes("a:tc", gridSpan="1", rowSpan="1", hMerge="0", vMerge="0"),
        **attributes("xdr:sp xdr:pic xdr:graphicFrame xdr:cxnSp", macro="", textlink=""),
    },
)
