"""The differences between two Word documents that mean nothing."""

from functions.documents.compare.markup import Markup, attributes, if_empty, names
from functions.documents.compare.nodes import Node
from functions.documents.opc.xml import parent_of, tag_of
from functions.documents.word.comparing.tracking import MARKS

_SWITCHES = """
    w:b w:bCs w:i w:iCs w:caps w:smallCaps w:strike w:dstrike w:outline w:shadow w:emboss w:imprint
    w:noProof w:snapToGrid w:vanish w:webHidden w:specVanish w:rtl w:cs w:keepNext w:keepLines
    w:pageBreakBefore w:widowControl w:suppressLineNumbers w:suppressAutoHyphens w:bidi
    w:contextualSpacing w:mirrorIndents w:cantSplit w:tblHeader w:hidden w:noWrap w:titlePg
    w:trackRevisions w:qFormat w:semiHidden w:unhideWhenUsed w:showingPlcHdr w:updateFields
    w:evenAndOddHeaders w:mirrorMargins w:autoHyphenation w:checked w:locked
"""
_REVISION_SAVE_IDS = """
    w:rsids w:rsid @rsidR @rsidRPr @rsidRDefault @rsidP @rsidDel @rsidSect @rsidTr @w:rsidR
    @w14:paraId @w14:textId @w14:anchorId @wp14:anchorId @wp14:editId w14:docId w15:docId
"""
_CACHES_OF_THE_EDITOR = "w:proofErr w:proofState w:lastRenderedPageBreak w:zoom"
_FREE_TEXT = """
    w:alias@val w:tag@val w:docVar@val w:name@val w:listEntry@val w:lvlText@val
    w:pStyle@val w:rStyle@val w:tblStyle@val w:basedOn@val w:helpText@val w:statusText@val
    @styleId @instr @anchor @displayText @lastValue w:listItem@value @initials
"""
COMMENT_PARAGRAPH = "comment's paragraph"
"""The table of aliases for the ids by which a comment's details refer to its last paragraph."""
_PARAGRAPH_IDS = "w15:commentEx@paraId w15:commentEx@paraIdParent w16cid:commentId@paraId"
_ALIASES = {
    "bookmark": "w:bookmarkStart w:bookmarkEnd",
    "move": "w:moveFromRangeStart w:moveFromRangeEnd w:moveToRangeStart w:moveToRangeEnd",
    "footnote": "w:footnote w:footnoteReference",
    "endnote": "w:endnote w:endnoteReference",
    "comment": "w:comment w:commentRangeStart w:commentRangeEnd w:commentReference",
}


def _is_cursor(bookmark: Node) -> bool:
    """Return whether a bookmark is the one in which Word remembers the last edit's place."""
    return (bookmark.value("name") or bookmark.value("id")) == "_GoBack" and _is_bare(bookmark)


def _is_blank_last_section(section: Node) -> bool:
    return section.is_empty and tag_of(parent_of(section.element)) == "body"


def _only_lists_separators(settings: Node) -> bool:
    """Return whether the settings for footnotes say no more than which notes are separators."""
    return all(tag_of(each) == "footnote" for each in settings.element)


def _is_bare(node: Node) -> bool:
    return not node.has_content


MEANINGLESS = Markup(
    free_text=names(_FREE_TEXT),
    ignored=names(_REVISION_SAVE_IDS) | {f"{name}@id" for name in (*MARKS, "wp:docPr")},
    ignored_if={
        **if_empty("w:rPr w:pPr w:trPr w:tcPr w:tblPr w:tblPrEx w:sdtEndPr"),
        **dict.fromkeys(_CACHES_OF_THE_EDITOR.split(), _is_bare),
        "w:footnotePr": _only_lists_separators,
        "w:sectPr": _is_blank_last_section,
        "w:bookmarkStart": _is_cursor,
        "w:bookmarkEnd": _is_cursor,
        "w15:commentEx": lambda node: _is_bare(node) and node.attributes.keys() <= {"paraId"},
    },
    aliased={f"{name}@id": table for table, each in _ALIASES.items() for name in each.split()}
    | dict.fromkeys(_PARAGRAPH_IDS.split(), COMMENT_PARAGRAPH),
    defaults={
        **attributes(_SWITCHES, val="1"),
        **attributes("w:br", type="textWrapping", clear="none"),
        **attributes("w:vMerge w:hMerge", val="continue"),
        **attributes("w:pgSz", orient="portrait"),
        **attributes("w:footnote w:endnote", type="normal"),
        **attributes("w:style", default="0", customStyle="0"),
        **attributes("w:hyperlink", history="0"),
        **attributes("w:cols", num="1"),
        **attributes("w15:commentEx", done="0"),
    },
    unordered=names("w:rPr w:pPr w:trPr w:sdtPr w:styles w:latentStyles w:fonts w:numbering"),
)
