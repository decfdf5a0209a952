"""The order in which DrawingML's schema has each element's children."""

from functions.documents.merging.placing import Order
from functions.documents.paragraphs.merging.drawing_text import DRAWING_TEXT_ORDERS

_FILL = "noFill|solidFill|gradFill|blipFill|pattFill|grpFill"
_EFFECTS = "effectLst|effectDag"
_LEVELS = " ".join(f"lvl{level}pPr" for level in range(1, 10))
_LABELS = """
    numFmt spPr txPr dLblPos showLegendKey showVal showCatName showSerName showPercent
    showBubbleSize separator showLeaderLines leaderLines extLst
"""
_AXIS = """
    axId scaling delete axPos majorGridlines minorGridlines title numFmt majorTickMark
    minorTickMark tickLblPos spPr txPr crossAx crosses|crossesAt
"""


def orders_of(children: dict[str, str]) -> dict[str, Order]:
    """Return the orders for `TreeMerger`, from names that white space separates on both sides."""
    return {name: order.split() for names, order in children.items() for name in names.split()}


_OF_LEVELS = {f"a:{each}": DRAWING_TEXT_ORDERS["a:pPr"] for each in _LEVELS.split()}

DRAWING_ORDERS = {**DRAWING_TEXT_ORDERS, **_OF_LEVELS} | orders_of(
    {
        "a:spPr p:spPr c:spPr xdr:spPr cdr:spPr dsp:spPr dgm:spPr pic:spPr wps:spPr": (
            f"xfrm custGeom|prstGeom {_FILL} ln {_EFFECTS} scene3d sp3d extLst"
        ),
        "p:grpSpPr xdr:grpSpPr wpg:grpSpPr": f"xfrm {_FILL} {_EFFECTS} scene3d extLst",
        "a:xfrm p:xfrm": "off ext chOff chExt",
        "p:cNvPr xdr:cNvPr pic:cNvPr wp:docPr": "hlinkClick hlinkHover extLst",
        "p:cNvCxnSpPr xdr:cNvCxnSpPr": "cxnSpLocks stCxn endCxn extLst",
        "a:blipFill p:blipFill xdr:blipFill pic:blipFill": "blip srcRect tile|stretch",
        "a:ln a:lnL a:lnR a:lnT a:lnB": (
            f"{_FILL} prstDash|custDash round|bevel|miter headEnd tailEnd extLst"
        ),
        "a:effectLst": "blur fillOverlay glow innerShdw outerShdw prstShdw reflection softEdge",
        "a:txBody p:txBody xdr:txBody cdr:txBody dsp:txBody dgm:t c:rich c:txPr": (
            "bodyPr lstStyle p"
        ),
        "a:bodyPr wps:bodyPr": (
            "prstTxWarp noAutofit|normAutofit|spAutoFit scene3d sp3d|flatTx extLst"
        ),
        "a:lstStyle p:titleStyle p:bodyStyle p:otherStyle": f"defPPr {_LEVELS} extLst",
        "a:tblPr": f"{_FILL} {_EFFECTS} tableStyle|tableStyleId extLst",
        "a:tc": "txBody tcPr extLst",
        "a:tcPr": f"lnL lnR lnT lnB lnTlToBr lnBlToTr cell3D {_FILL} headers extLst",
        "c:chartSpace": """
            date1904 lang roundedCorners AlternateContent|style clrMapOvr pivotSource protection
            chart spPr txPr externalData printSettings userShapes extLst
        """,
        "c:chart": """
            title autoTitleDeleted pivotFmts view3D floor sideWall backWall plotArea legend
            plotVisOnly dispBlanksAs showDLblsOverMax extLst
        """,
        "c:title": "tx layout overlay spPr txPr extLst",
        "c:legend": "legendPos legendEntry layout overlay spPr txPr extLst",
        "c:scaling": "logBase orientation max min extLst",
        "c:valAx": f"{_AXIS} crossBetween majorUnit minorUnit dispUnits extLst",
        "c:catAx": f"{_AXIS} auto lblAlgn lblOffset tickLblSkip tickMarkSkip noMultiLvlLbl extLst",
        "c:dLbls": f"dLbl delete {_LABELS}",
        "c:ser": """
            idx order tx spPr invertIfNegative pictureOptions marker explosion dPt dLbls trendline
            errBars cat|xVal val|yVal smooth shape bubbleSize bubble3D extLst
        """,
    }
)
