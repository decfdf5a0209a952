"""Writes a document's default format into its styles, so that it looks the same in another."""

from collections.abc import Iterator

from functions.documents.opc.package import Package
from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    ensure_in_order,
    qualified,
    tag_of,
    word_attribute,
)
from functions.documents.word.reading.styles import (
    Properties,
    Styles,
    child,
    child_value,
    layers_in,
)

_ORDERS = {
    "style": """name aliases basedOn next link autoRedefine hidden uiPriority semiHidden
        unhideWhenUsed qFormat locked personal personalCompose personalReply rsid pPr rPr""",
    "p": "pPr",
    "r": "rPr",
    "pPr": """pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr
        suppressLineNumbers pBdr shd tabs suppressAutoHyphens kinsoku wordWrap overflowPunct
        topLinePunct autoSpaceDE autoSpaceDN bidi adjustRightInd snapToGrid spacing ind
        contextualSpacing mirrorIndents suppressOverlap jc textDirection textAlignment
        textboxTightWrap outlineLvl""",
    "rPr": """rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint
        noProof snapToGrid vanish webHidden color spacing w kern position sz szCs""",
}
_UNSET = {
    ("pPr", "spacing"): {"before": "0", "after": "0", "line": "240", "lineRule": "auto"},
    ("pPr", "ind"): {"left": "0", "right": "0", "firstLine": "0"},
    ("pPr", "jc"): {"val": "left"},
    ("rPr", "rFonts"): {"ascii": "Times New Roman", "hAnsi": "Times New Roman"},
    ("rPr", "color"): {"val": "auto"},
    ("rPr", "sz"): {"val": "20"},
    ("rPr", "szCs"): {"val": "20"},
}
"""The defaults that are carried, and what Word uses if a document does not give them."""
_STRICT_NAMES = {"left": "start", "right": "end"}


def carry_defaults(source: Package, package: Package) -> None:
    """Change `source` to spell out the theme fonts and defaults that `package` has otherwise."""
    if (fonts := _theme_fonts(source)) != _theme_fonts(package):
        types = ("styles", "numbering", "header", "footer", "footnotes", "endnotes")
        for part in (source.main, *source.related(source.main, *types)):
            _name_fonts(source.changed(part), fonts)
    theirs, ours = dict(_defaults(source)), dict(_defaults(package))
    # A setting is carried whole, since LibreOffice misreads a line's height without its rule.
    settings = {key[:2] for key in theirs if theirs[key] != ours[key]}
    differing = {key: value for key, value in theirs.items() if key[:2] in settings}
    _keep_table_formats(source, list(differing))
    for part in source.related(source.main, "styles"):
        for style in source.changed(part).iterfind("{*}style"):
            if word_attribute(style, "type") == "paragraph" and child(style, "basedOn") is None:
                for key, value in differing.items():
                    _set_unless_given(style, key, value)


def keep_heading_level(style: Element) -> None:
    """Spell out the level that a built-in heading has by its name, before it loses that name."""
    kind, _, level = (child_value(style, "name") or "").casefold().partition(" ")
    if kind == "heading" and level in list("123456789"):
        _set_unless_given(style, ("pPr", "outlineLvl", "val"), str(int(level) - 1))


def _defaults(package: Package) -> Iterator[tuple[tuple[str, str, str], str]]:
    parts, fonts = package.related(package.main, "styles"), _theme_fonts(package)
    names = _STRICT_NAMES if package.is_strict else {}
    for (group, name), values in _UNSET.items():
        path = f"{{*}}docDefaults/*/{{*}}{group}/{{*}}{name}"
        setting = package.xml(parts[0]).find(path) if parts else None
        for attribute, unset in values.items():
            attribute = names.get(attribute, attribute)
            font = fonts.get(word_attribute(setting, f"{attribute}Theme") or "")
            value = font or word_attribute(setting, attribute) or names.get(unset, unset)
            yield (group, name, attribute), value


def _keep_table_formats(source: Package, keys: list[tuple[str, str, str]]) -> None:
    """Spell out what a table's style sets, since that beats a default but not a paragraph style."""
    styles = source.view(Styles)
    for paragraph in source.changed(source.main).iterfind(".//{*}tbl//{*}p") if keys else ():
        table = child(ancestor_of(paragraph, "tbl"), "tblPr")
        of_table = styles.chain("table", child_value(table, "tblStyle"))
        own = styles.chain("paragraph", child_value(child(paragraph, "pPr"), "pStyle"))
        for key in keys:
            if (value := _value(of_table, key)) is None:
                continue
            for each in [paragraph] if key[0] == "pPr" else list(paragraph.iter("{*}r")):
                id = child_value(child(each, "rPr"), "rStyle")
                if _value([*styles.chain("character", id), *own], key) is None:
                    _set_unless_given(each, key, value)


def _value(styles: list[Element], key: tuple[str, str, str]) -> str | None:
    return Properties(layers_in(styles, key[0])).value(*key[1:])


def _set_unless_given(holder: Element, key: tuple[str, str, str], value: str) -> None:
    *path, attribute = key
    for name in path:
        holder = ensure_in_order(holder, name, _ORDERS[tag_of(holder)].split())
    if word_attribute(holder, attribute) is None:
        holder.set(qualified(holder, attribute), value)


def _theme_fonts(package: Package) -> dict[str, str]:
    """Return the theme's Latin fonts by the names that text has for them, such as "minorHAnsi"."""
    return {
        f"{role}{script}": font.get("typeface", "")
        for part in package.related(package.main, "theme")
        for role in ("major", "minor")
        for font in package.xml(part).iterfind(f".//{{*}}{role}Font/{{*}}latin")
        for script in ("Ascii", "HAnsi")
    }


def _name_fonts(root: Element, fonts: dict[str, str]) -> None:
    for setting in root.iter("{*}rFonts"):
        for script in ("ascii", "hAnsi"):
            if font := fonts.get(word_attribute(setting, f"{script}Theme") or ""):
                del setting.attrib[qualified(setting, f"{script}Theme")]
                setting.set(qualified(setting, script), font)
