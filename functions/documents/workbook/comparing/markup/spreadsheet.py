"""The `Markup` of workbooks, with the words for their parts and its smaller comparers."""

from functions.documents.compare import phrases
from functions.documents.compare.markup import Markup, Term, terms
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair
from functions.documents.workbook.aligning.following import are_spelled_alike
from functions.documents.workbook.comparing.markup.meaningless import MEANINGLESS
from functions.documents.workbook.comparing.markup.terms import (
    COLOURS,
    DXF_LABELS,
    TERMS,
    number,
    rgb_colour,
)

DXF = "dxf"
"""The table of aliases for the formats that rules lay over cells."""
TABLE_DXF = "table dxf"
"""The same for the formats of tables, in which a switch that is off may be left out."""

_FORMULAS = "c:f cx:f c15:f xm:f x:calculatedColumnFormula x:totalsRowFormula"
_WITH_NUMBERS = "x:pageMargins x:sheetFormatPr x:pane x:calcPr x:rgbColor x:n x:sharedItems"
_NODES_IN_USUAL_METADATA = 11


def phrase_of(node: Node) -> str:
    """Return all that a node says, in words that do not depend on the order of its attributes."""
    for each in node.descendants():
        each.attributes = dict(sorted(each.attributes.items(), key=_leading_first))
        if each.name in MEANINGLESS.unordered:
            each.children.sort(key=lambda child: child.name)
    return phrases.describe(node)


def _leading_first(attribute: tuple[str, str]) -> tuple[bool, str]:
    name = attribute[0]
    return name not in ("type", "name", "theme", "style", "patternType", "r:id"), name


def _describe_table(root: Node) -> str:
    return phrase_of(root.copy())


def is_metadata_of_spills(root: Node) -> bool:
    """Return whether cell metadata is just Excel's usual mark of a dynamic array."""
    nodes = list(root.copy().descendants())
    names = {each.value("name") for each in nodes} - {None}
    return names == {"XLDAPR"} and len(nodes) <= _NODES_IN_USUAL_METADATA


def _describe_metadata(root: Node) -> str:
    """Say what cell metadata is, or only what it is for if it is the usual."""
    if is_metadata_of_spills(root):
        return "cell metadata for dynamic arrays"
    return phrase_of(root.copy())


def _claim_equal_formulas(pair: Pair) -> None:
    if are_spelled_alike(pair.old.text, pair.new.text):
        pair.old.claim_text()
        pair.new.claim_text()


def _claim_purpose(pair: Pair) -> None:
    """Claim the id of an extension that only one version has, since its content says more."""
    if pair.old.is_empty or pair.new.is_empty:
        for node in (pair.old, pair.new):
            node.claim_attribute("uri")


def _compare_pivot_items(pair: Pair) -> None:
    """Compare a pivot table's headings as XML, since its `i` is not a font's italic."""
    before, after = ("".join(map(phrases.as_xml, x.claim())) for x in (pair.old, pair.new))
    if before != after:
        pair.report("setting", f"{pair.topic.label} {before}", f"{pair.topic.label} {after}")


def _claim_equal_spellings(pair: Pair) -> None:
    """Claim the attributes that are the same number or colour, spelled in another way."""
    for name in pair.old.attributes.keys() | pair.new.attributes.keys():
        had, has = pair.old.value(name), pair.new.value(name)
        spell = rgb_colour if name == "rgb" else number
        try:
            is_same = had and has and spell(had) == spell(has)
        except ValueError:
            continue
        if is_same:
            pair.old.claim_attribute(name)
            pair.new.claim_attribute(name)


WORKBOOK = MEANINGLESS | Markup(
    terms=TERMS,
    comparers={
        **dict.fromkeys(_WITH_NUMBERS.split() + COLOURS.split(), _claim_equal_spellings),
        **dict.fromkeys(["x:rowItems", "x:colItems"], _compare_pivot_items),
        **dict.fromkeys(_FORMULAS.split(), _claim_equal_formulas),
        "x:ext": _claim_purpose,
    },
    parts={
        **terms(
            "setting",
            {
                "externalLink": "external link",
                "externalLinkPath xlPathMissing": "linked workbook",
                "connections": "data connections",
                "queryTable": "query",
                "pivotTable": "pivot table",
                "pivotCacheDefinition": "pivot cache",
                "pivotCacheRecords": "records",
                "slicer": "slicers",
                "slicerCache": "slicer cache",
                "timeline": "timelines",
                "timelineCache": "timeline cache",
                "person": "people who commented",
                "customProperty": "custom property",
                "volatileDependencies": "live data",
                "xmlMaps": "XML maps",
                "powerPivotData": "data model",
                "workbookmetadata": "data of Google Sheets",
                "rdRichValue rdRichValueStructure rdRichValueTypes richValueRel rdArray richStyles"
                " rdSupportingPropertyBag rdSupportingPropertyBagStructure": (
                    "pictures and data types in cells"
                ),
                "FeaturePropertyBag": "tick boxes in cells",
            },
        ),
        **terms("format", {"styles": "styles"}),
        "sheetMetadata": Term("cell metadata", "setting", describe=_describe_metadata),
        "threadedComment": Term("comments"),
        "table": Term("table", "structure", describe=_describe_table),
    },
    aliased={name: TABLE_DXF if name.startswith("x:table") else DXF for name in DXF_LABELS},
)
