"""A reviewer's words for the formats, styles and settings of a Word document."""

from collections import Counter
from collections.abc import Callable

from functions.documents.addresses import Named, Only, Step
from functions.documents.compare.markup import Markup, Term, by_attribute, terms
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair
from functions.documents.compare.units import (
    colour,
    eighth_points,
    half_points,
    hidden_or_shown,
    on_off,
    twips,
    verbatim,
)

_LINE_RULES = {"auto": "where 12 pt is single", "atLeast": "at least", "exact": "exactly"}
_CHARACTERS = terms(
    "format",
    {
        "w:rPr": "",
        "w:rStyle": "character style",
        "w:b": ("bold", on_off),
        "w:bCs": ("bold for complex scripts", on_off),
        "w:i": ("italic", on_off),
        "w:iCs": ("italic for complex scripts", on_off),
        "w:u": "underline",
        "w:strike": ("strikethrough", on_off),
        "w:dstrike": ("double strikethrough", on_off),
        "w:caps": ("all capitals", on_off),
        "w:smallCaps": ("small capitals", on_off),
        "w:color": ("font colour", colour),
        "w:sz": ("font size", half_points),
        "w:szCs": ("font size for complex scripts", half_points),
        "w:rFonts": "font",
        "w:rFonts@ascii": "",
        "w:rFonts@hAnsi": "for accented letters",
        "w:rFonts@cs": "for complex scripts",
        "w:rFonts@eastAsia": "for East Asian text",
        "w:rFonts@asciiTheme": "from the theme",
        "w:rFonts@hAnsiTheme": "for accented letters from the theme",
        "w:rFonts@cstheme": "for complex scripts from the theme",
        "w:rFonts@eastAsiaTheme": "for East Asian text from the theme",
        "w:vertAlign": "position",
        "w:position": ("raised by", half_points),
        "w:w": "character width in percent",
        "w:kern": ("kerning from", half_points),
        "w:lang": "language",
        "w:noProof": ("no spelling check", on_off),
        "w:rtl w:bidi": ("right to left", on_off),
        "w:shd": "shading",
        "w:shd@val": "pattern",
        "w:shd@fill": ("", colour),
        "w14:textFill": "text fill",
    },
)
_PARAGRAPHS = terms(
    "format",
    {
        "w:pPr": "",
        "w:pStyle": "style",
        "w:jc": "alignment",
        "w:ind": "indent",
        "w:spacing": ("spacing", twips),
        "w:spacing@before": ("before", twips),
        "w:spacing@after": ("after", twips),
        "w:spacing@line": ("between lines", twips),
        "w:spacing@lineRule": ("", lambda rule: _LINE_RULES.get(rule, rule)),
        "w:numPr": "numbering",
        "w:numId": "list",
        "w:ilvl": ("level", lambda level: str(int(level) + 1)),
        "w:outlineLvl": ("outline level", lambda level: str(int(level) + 1)),
        "w:keepNext": ("keep with next", on_off),
        "w:keepLines": ("keep lines together", on_off),
        "w:pageBreakBefore": ("page break before", on_off),
        "w:tabs": "tab stops",
        "w:pBdr w:bdr w:tblBorders w:tcBorders w:pgBorders": "border",
        "w:framePr": "frame",
        "w:cnfStyle": "table style flags",
    },
)
_LENGTHS = terms(
    None,
    {
        "@left": ("left", twips),
        "@right": ("right", twips),
        "w:ind@firstLine": ("first line", twips),
        "w:ind@hanging": ("hanging", twips),
        "w:pgMar@top": ("top", twips),
        "w:pgMar@bottom": ("bottom", twips),
        "w:pgMar@header": ("header", twips),
        "w:pgMar@footer": ("footer", twips),
        "w:pgSz@w w:gridCol@w": ("width", twips),
        "w:pgSz@orient": "",
        "w:pgSz@h": ("height", twips),
        "w:tab@pos": ("at", twips),
        "w:tcW@w w:tblW@w w:tblInd@w": "",
        "w:tcW@type w:tblW@type w:tblInd@type": "in the unit",
        "w:top@sz w:bottom@sz w:left@sz w:right@sz": ("width", eighth_points),
    },
)
_TABLES = terms(
    "format",
    {
        "w:tblPr w:tblPrEx w:trPr w:tcPr w:tblGrid": "",
        "w:tblStyle": "table style",
        "w:tblW": "table width",
        "w:tblInd": "table indent",
        "w:tblLook": "table style options",
        "w:tblLayout": "table layout",
        "w:tblpPr": "table position",
        "w:tblCellMar w:tcMar": "cell margins",
        "w:gridCol": "column",
        "w:trHeight": ("row height", twips),
        "w:tblHeader": ("repeated header row", on_off),
        "w:tcW": "cell width",
        "w:vAlign": "vertical alignment",
        "w:tblStylePr": "part of a table",
    },
) | terms(
    "structure",
    {
        "w:gridSpan": "columns spanned",
        "w:vMerge": "vertical merge",
        "w:hMerge": "horizontal merge",
    },
)
_VISIBILITY = terms(
    "visibility",
    {
        "w:vanish w:specVanish w:hidden": ("", hidden_or_shown),
        "w:webHidden": ("hidden in web view", on_off),
    },
)
_SETTINGS = terms(
    "setting",
    {
        "w:pgSz": "page size",
        "w:pgMar": "page margins",
        "w:cols": "text columns",
        "w:pgNumType": "page numbers",
        "w:lnNumType": "line numbers",
        "w:titlePg": ("different first page", on_off),
        "w:docGrid": "document grid",
        "w:trackRevisions": ("Track Changes", on_off),
        "w:revisionView": "tracked changes shown",
        "w:documentProtection": "protection",
        "w:writeProtection": "protection against saving",
        "w:attachedTemplate": "template",
        "w:updateFields": ("update fields on opening", on_off),
        "w:compat": "compatibility",
        "w:latentStyles": "built-in styles",
        "w:evenAndOddHeaders": ("different odd and even pages", on_off),
        "w:mirrorMargins": ("mirror margins", on_off),
        "w:autoHyphenation": ("automatic hyphenation", on_off),
        "w15:commentEx@done": ("resolved", on_off),
        "w15:commentEx@paraId w16cid:commentId@paraId": ("", verbatim),
        "w15:commentEx@paraIdParent": ("in reply to", verbatim),
        "w:comment@author": "author",
        "w:comment@date": "date",
        "w:comment@initials": "initials",
        "w:footnote@type w:endnote@type": "type",
    },
)


def _step(noun: str, name: Callable[[Node], str | None]) -> Callable[[Node], Step]:
    return lambda node: Named(noun, name(node) or "")


def _style_name(style: Node) -> str | None:
    name = style.find("w:name")
    return name.value() if name else style.value("styleId")


def _level(node: Node) -> str:
    """Return the number of a list's level as Word shows it, counting from 1."""
    index = node.value("ilvl") or ""
    return str(int(index) + 1) if index.isdecimal() and len(index) == 1 else repr(index)


def _compare_built_in_styles(pair: Pair) -> None:
    """Name the styles whose place in Word's menus changed, which every version of Word redoes."""
    had, has = (
        Counter((each.value("name") or "", each.digest) for each in node.claim("w:lsdException"))
        for node in (pair.old, pair.new)
    )
    if changed := sorted({name for name, _ in (had - has) + (has - had)}):
        pair.report("setting", None, f"Word's menus list these differently: {', '.join(changed)}")


def _listed(noun: str, attribute: str) -> Term:
    """Return the term for a format that is known by one attribute."""
    identify = by_attribute(attribute)
    return Term(noun, "format", identify=identify, step=_step(noun, identify))


VOCABULARY = Markup(
    terms={
        **_CHARACTERS,
        **_PARAGRAPHS,
        **_LENGTHS,
        **_TABLES,
        **_VISIBILITY,
        **_SETTINGS,
        "w:background": Term("page colour", "format"),
        "w:docDefaults": Term("defaults", "format", step=lambda node: Only("defaults")),
        "w:rPrDefault": Term("", "format"),
        "w:pPrDefault": Term("", "format"),
        "w:style": Term(
            "style", "format", identify=by_attribute("styleId"), step=_step("style", _style_name)
        ),
        "w:abstractNum": _listed("list definition", "abstractNumId"),
        "w:num": _listed("list", "numId"),
        "w:lvl": Term("level", "format", identify=_level),
        "w:numFmt": Term("number format"),
        "w:lvlText": Term("number text"),
        "w:font": Term("font", "setting", identify=by_attribute("name")),
        "w:compatSetting": Term("", "setting", identify=by_attribute("name")),
        "w:docVar": Term("variable", "setting", identify=by_attribute("name")),
    },
    comparers={"w:latentStyles": _compare_built_in_styles},
    parts={
        **terms("format", {"styles": "styles", "stylesWithEffects": "older styles"}),
        **terms("format", {"numbering": "numbering"}),
        **terms(
            "setting",
            {
                "settings": "settings",
                "webSettings": "web settings",
                "fontTable": "fonts",
                "glossaryDocument": "building blocks",
                "people": "list of reviewers",
                "commentsExtended commentsIds commentsExtensible": "details of comments",
                "attachedTemplate": "template",
                "aFChunk": "imported content",
                "keyMapCustomizations attachedToolbars wordVbaData": "customisations",
            },
        ),
        **{noun: Term(noun) for noun in ("header", "footer", "footnotes", "endnotes", "comments")},
    },
)
