"""The markup that every Office file has: its properties, and the parts that all formats share."""

from functions.documents.addresses import Named
from functions.documents.compare.lines import QUOTED_KINDS
from functions.documents.compare.markup import Markup, Term, by_attribute, if_empty, names, terms
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair
from functions.documents.compare.phrases import describe
from functions.documents.compare.report import changes_in, not_repeating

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
_FREE_TEXT = "@name @descr @title @author @tooltip @prompt @error @formatCode @typeface"
_IN_THE_COPY = "in the copy for older programs"
_SWITCHES = "app:DocSecurity app:ScaleCrop app:LinksUpToDate app:SharedDoc app:HyperlinksChanged"


def _compare_alternatives(pair: Pair) -> None:
    """Compare content that is stored twice, without repeating the changes that the copy shares."""
    copies = pair.old.claim("mc:Fallback"), pair.new.claim("mc:Fallback")
    report = pair.comparison.report
    with report.diverted() as own:
        pair.compare_unclaimed()
    with report.diverted() as of_copy:
        pair.compare_children(*copies)
    report.lines += own
    for each in not_repeating(changes_in(of_copy), changes_in(own)):
        # Office draws the copy's outline anew, in other markup, whenever the original changes.
        is_redrawn = own and each.kind == "format" and not each.location.has("text box")
        if not is_redrawn:
            phrase = f"{_IN_THE_COPY}: {each.in_full(with_address=False)}"
            kind = "structure" if each.kind in QUOTED_KINDS else each.kind
            pair.report(kind, None, phrase, at=each.location)


def _describe_alternatives(node: Node) -> str:
    """Return what the first alternative is, and any other text that the others have."""
    if not node.children:
        return "empty alternative content"
    first, *copies = node.children
    phrase = ", ".join(map(describe, first.children)) or "empty alternative content"
    others = [
        text for each in copies if (text := _characters(each)) not in ("", _characters(first))
    ]
    return f"{phrase} ({_IN_THE_COPY}: {', '.join(map(repr, others))})" if others else phrase


def _characters(node: Node) -> str:
    return "".join(each.text or "" for each in node.element.iter("{*}t")).strip()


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
        "mc:AlternateContent": Term("", describe=_describe_alternatives),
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
    free_text=names(_FREE_TEXT),
    ignored=names(f"@mc:Ignorable @xml:space custom:property@pid {_SAVE_TIMES_AND_STATISTICS}"),
    ignored_if={
        **if_empty(_PROPERTIES),
        **dict.fromkeys(_SWITCHES.split(), _is_off),
    },
    unordered=names("cp:coreProperties app:Properties custom:Properties"),
)
