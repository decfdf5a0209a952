"""The markup that every Office file has: its properties, and the parts that all formats share."""

from functions.documents.addresses import Named
from functions.documents.compare.markup import Markup, Term, by_attribute, if_empty, names, terms
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair
from functions.documents.compare.phrases import describe
from functions.documents.compare.report import changes_in

_SAVE_TIMES_AND_STATISTICS = """
    dcterms:modified cp:revision cp:lastPrinted
    app:TotalTime app:Pages app:Words app:Characters app:CharactersWithSpaces app:Lines
    app:Paragraphs app:Slides app:Notes app:HiddenSlides app:MMClips app:HeadingPairs
    app:TitlesOfParts app:HLinks app:AppVersion
"""
_PROPERTIES = """
    dc:title dc:subject dc:creator dc:description dc:identifier dc:language cp:keywords cp:category
    cp:contentStatus cp:version cp:lastModifiedBy app:Company app:Manager app:Template
    app:HyperlinkBase
"""
_SWITCHES = "app:DocSecurity app:ScaleCrop app:LinksUpToDate app:SharedDoc app:HyperlinksChanged"


def _compare_alternatives(pair: Pair) -> None:
    """Compare content that is stored twice, and fold the copy's changes into one line.

    If only the copy changed, or its text changed in another way, that is shown in full.
    """
    copies = pair.old.claim("mc:Fallback"), pair.new.claim("mc:Fallback")
    report = pair.comparison.report
    with report.diverted() as own:
        pair.compare_unclaimed()
    with report.diverted() as of_copy:
        pair.compare_children(*copies)
    report.lines += own
    shown = {(each.kind, each.before, each.after) for each in changes_in(own)}
    for each in changes_in(of_copy):
        if (each.kind, each.before, each.after) not in shown and (each.kind == "text" or not own):
            phrase = f"in the copy for older programs: {each.in_full(with_address=False)}"
            kind = "structure" if each.kind == "text" else each.kind
            pair.report(kind, None, phrase, at=each.location)


def _first_alternative(node: Node) -> str:
    contents = (each for alternative in node.children[:1] for each in alternative.children)
    return ", ".join(map(describe, contents)) or "empty alternative content"


def _is_off(node: Node) -> bool:
    return node.text in ("0", "false") and not (node.attributes or node.children)


def _custom_property(node: Node) -> str:
    values = " ".join(map(describe, node.children))
    return f"property {node.attributes.get('name')!r} with the value {values}"


PACKAGE = Markup(
    terms={
        **terms(
            "setting",
            {
                "dc:creator": "author",
                "dc:description": "comments",
                "cp:lastModifiedBy": "last saved by",
                "cp:contentStatus": "status",
                "dcterms:created": "created",
                "app:Application": "saved with",
                "vt:lpwstr vt:bool vt:i4 vt:r8 vt:filetime": "",
            },
        ),
        **terms(None, {"mc:Choice mc:Fallback": ""}),
        "mc:AlternateContent": Term("", describe=_first_alternative),
        "custom:property": Term(
            "property",
            "setting",
            describe=_custom_property,
            identify=by_attribute("name"),
            step=lambda node: Named("property", node.attributes.get("name", "")),
        ),
    },
    comparers={"mc:AlternateContent": _compare_alternatives},
    parts=terms(
        "setting",
        {
            "core-properties extended-properties extendedProperties": "properties",
            "custom-properties customProperties": "custom properties",
            "thumbnail": "preview picture",
            "customXml": "custom XML",
            "customXmlProps": "properties",
            "vbaProject": "macro project",
            "vbaProjectSignature vbaProjectSignatureAgile vbaProjectSignatureV3": "signature",
            "origin signature": "digital signature",
            "oleObject": "embedded object",
            "package": "embedded file",
            "control activeXControlBinary ctrlProp": "control",
            "extensibility": "ribbon",
            "printerSettings": "printer settings",
            "font": "embedded font",
            "classificationlabels": "sensitivity label",
            "webextension webextensiontaskpanes": "add-in",
            "hyperlink": "link",
        },
    )
    | terms("value", {"image hdphoto": "picture", "media video audio": "recording"}),
    ignored=names(f"@mc:Ignorable @xml:space custom:property@pid {_SAVE_TIMES_AND_STATISTICS}"),
    ignored_if={
        **if_empty(_PROPERTIES),
        **dict.fromkeys(_SWITCHES.split(), _is_off),
    },
    unordered=names("cp:coreProperties app:Properties custom:Properties"),
)
