"""Resolves the indexes into a workbook's style tables to what they stand for."""

import re
from collections.abc import Iterator, Set
from functools import cached_property

from functions.documents.compare import phrases
from functions.documents.compare.nodes import Node
from functions.documents.compare.versions import Version
from functions.documents.opc.xml import Element, is_true
from functions.documents.workbook.comparing.markup.spreadsheet import phrase_of
from functions.documents.workbook.comparing.properties import (
    TYPEFACE,
    Properties,
    Property,
    content_properties,
    listed,
)
from functions.documents.workbook.format_codes import (
    BUILT_IN_FORMATS,
    GENERAL,
    REGIONAL_DATE_IDS,
)
from functions.documents.workbook.reading.cell_styles import index_in

TABLES = ("x:numFmts", "x:fonts", "x:fills", "x:borders", "x:cellStyleXfs", "x:cellXfs", "x:dxfs")

_NEEDLESS_ESCAPE = re.compile(r'("[^"]*"|[_*].)|\\([-+() $:]|/(?![?#0-9]))|(\\.)')
_APPLIED = {
    "applyNumberFormat": ("numFmtId", "number format"),
    "applyFont": ("fontId", "font"),
    "applyFill": ("fillId", "fill"),
    "applyBorder": ("borderId", "border"),
    "applyAlignment": ("alignment", "alignment"),
    "applyProtection": ("protection", "protection"),
}
_COLOUR, _SCHEME = "x:font/x:color", "x:font/x:scheme"
_IF_A_FONT_LACKS = {
    _COLOUR: "font colour automatic",
    TYPEFACE: "typeface left to Excel",
    "x:font/x:sz": "font size left to Excel",
    "x:font/x:family": "default font family",
    "x:font/x:charset": "default character set",
}
_AUTOMATIC = ('<x:color auto="1"/>', '<x:color indexed="64"/>')
_SWITCHED_OFF = ("0", "none", "baseline")
_SWITCHES = "x:b x:i x:strike x:outline x:shadow x:condense x:extend x:u x:vertAlign x:scheme"


class Formats:
    """The styles of one version. Nothing is read until it is needed."""

    def __init__(self, version: Version) -> None:
        self._version = version
        self._resolved: dict[int, Properties] = {}
        self._keys: dict[int, str] = {}
        self._components: dict[tuple[str, str], Properties] = {}

    def of(self, index: int) -> Properties:
        """Return the format of a cell whose `s` is this index."""
        if index not in self._resolved:
            styles = self.entries("x:cellXfs")
            if 0 <= index < len(styles):
                style = styles[index]
                unapplied = dict(self._unapplied(style.element))
                self._resolved[index] = {**self.of_style(style), **unapplied}
            else:
                self._resolved[index] = _missing("style", str(index)) if index else {}
        return self._resolved[index]

    def key(self, index: int) -> str:
        """Return a value that is equal for equal formats, in any workbook."""
        if index not in self._keys:
            self._keys[index] = listed(self.of(index))
        return self._keys[index]

    def of_style(self, entry: Node) -> Properties:
        """Return the format that an `xf` element stands for."""
        style = entry.copy()
        found = dict(self._number_format(style.claim_attribute("numFmtId") or "0"))
        for name in ("font", "fill", "border"):
            found |= self._component(name, style.claim_attribute(f"{name}Id") or "0")
        if base := style.claim_attribute("xfId"):
            found |= self._base(base)
        for each in (style.claim_one("x:alignment"), style.claim_one("x:protection")):
            if each:
                found |= content_properties(each, kind="format")
        return {**found, **content_properties(style, kind="format")}

    def entries(self, table: str) -> list[Node]:
        """Return the entries of one of the `TABLES`, or of "x:cellStyles"."""
        found = self._root and self._root.find(table)
        return found.children if found else []

    @cached_property
    def named(self) -> dict[str, tuple[str, Properties]]:
        """Each named style's name and format. Excel's own have the same keys in any language."""
        named: dict[str, tuple[str, Properties]] = {}
        bases = {str(index): each for index, each in enumerate(self.entries("x:cellStyleXfs"))}
        for entry in (each.copy() for each in self.entries("x:cellStyles")):
            name, id = entry.claim_attribute("name") or "", entry.claim_attribute("builtinId")
            index = entry.claim_attribute("xfId") or ""
            format = self.of_style(bases[index]) if index in bases else _missing("style", index)
            key = f"built-in {id}" if id and f"built-in {id}" not in named else name
            named[key] = name, {**format, **content_properties(entry, kind="format")}
        return named

    def overlays(self, *, of_tables: bool = False) -> dict[str, str]:
        """Return the phrase for each format that a rule or a table can lay over cells, by index."""
        entries = enumerate(self.entries("x:dxfs"))
        return {str(index): _overlay_phrase(each.copy(), of_tables) for index, each in entries}

    def unused_components(self, other_fonts: Set[str] = frozenset()) -> Iterator[str]:
        """Yield each number format, font, fill, border and base that no style refers to.

        `other_fonts` are the indexes of the fonts that something else refers to.
        """
        styles = [*self.entries("x:cellXfs"), *self.entries("x:cellStyleXfs")]
        used = {each.value("numFmtId") for each in styles}
        for id in sorted(self._codes.keys() - used):
            yield f"number format {self._codes[id]!r}"
        for name in ("font", "fill", "border"):
            used = {each.value(f"{name}Id") or "0" for each in styles}
            used |= other_fonts if name == "font" else set()
            indexes = map(str, range(len(self.entries(f"x:{name}s"))))
            yield from (listed(self._component(name, x)) for x in indexes if x not in used)
        used = {each.value("xfId") for each in self.entries("x:cellStyles")}
        for index, base in enumerate(self.entries("x:cellStyleXfs")):
            if str(index) not in used:
                yield listed(self.of_style(base))

    @cached_property
    def _root(self) -> Node | None:
        package = self._version.package
        parts = package.related(package.main, "styles")
        return self._version.root(parts[0]) if parts else None

    @cached_property
    def _codes(self) -> dict[str, str]:
        entries = (each.element for each in self.entries("x:numFmts"))
        return {each.get("numFmtId", ""): each.get("formatCode", "") for each in entries}

    @cached_property
    def _style_names(self) -> dict[str, str]:
        entries = (each.element for each in self.entries("x:cellStyles"))
        named = (each for each in entries if each.get("builtinId") != "0")
        return {each.get("xfId", ""): each.get("name", "") for each in named}

    def _base(self, index: str) -> Properties:
        """Return the named style that a format starts from, unless that is the normal one."""
        if name := self._style_names.get(index):
            return {"style": Property("format", f"style {name!r}", "the normal style")}
        is_known = index == "0" or 0 < index_in(index) < len(self.entries("x:cellStyleXfs"))
        return {} if is_known else _missing("named style", index)

    def _unapplied(self, style: Element) -> Iterator[tuple[str, Property]]:
        """Yield what a format has but says not to apply, which some programs then leave out."""
        bases, index = self.entries("x:cellStyleXfs"), index_in(style.get("xfId", "0"))
        base = bases[index].element if 0 <= index < len(bases) else style
        for flag, (name, label) in _APPLIED.items():
            is_own = _setting(style, name) != _setting(base, name)
            if is_own and not is_true(style.get(flag, "1")):
                yield flag, Property("format", f"{label} marked as not applied", f"{label} applied")

    def _number_format(self, id: str) -> Properties:
        number = index_in(id)
        code = self._codes.get(id, BUILT_IN_FORMATS.get(number))
        if code is None:
            phrase = f"number format {id}"
        elif id not in self._codes and number in REGIONAL_DATE_IDS:
            phrase = f"number format {code!r} (regional format {id})"
        elif code.casefold() == GENERAL.casefold():
            return {}
        else:
            plain = _NEEDLESS_ESCAPE.sub(r"\1\2\3", code)
            phrase = f"number format '{plain}'"
        return {"number format": Property("format", phrase, f"number format '{GENERAL}'")}

    def _component(self, name: str, index: str) -> Properties:
        if (name, index) not in self._components:
            entries = self.entries(f"x:{name}s")
            if 0 <= index_in(index) < len(entries):
                found = _READERS[name](entries[index_in(index)].copy())
            else:
                found = _missing(name, index) if entries else {}
            self._components[name, index] = found
        return self._components[name, index]


def font_properties(font: Node) -> Properties:
    """Return what a `font` says, or the `rPr` of a run of text."""
    _claim_switched_off(font)
    stored = content_properties(font, kind="format")
    found = {x.replace("x:rPr", "x:font").replace("x:rFont", "x:name"): stored[x] for x in stored}
    for key, otherwise in _IF_A_FONT_LACKS.items():
        if key in found:
            found[key] = found[key]._replace(otherwise=otherwise)
    if colour := found.get(_COLOUR):
        found[_COLOUR] = colour._replace(phrase=f"font {colour.phrase}")
    if TYPEFACE in found and _SCHEME in found:
        phrase = f"{found[TYPEFACE].phrase} ({found.pop(_SCHEME).phrase})"
        found[TYPEFACE] = found[TYPEFACE]._replace(phrase=phrase)
    return found


def _setting(style: Element, name: str) -> object:
    """Return the id that an `xf` element has in an attribute, or the attributes of a child."""
    child = style.find(f"{{*}}{name}")
    return style.get(name) if child is None else sorted(child.items())


def _claim_switched_off(font: Node) -> None:
    for each in [x for x in font.children if x.name in _SWITCHES.split()]:
        if each.value() in _SWITCHED_OFF and len(each.attributes) == 1 and not each.children:
            font.claim_child(each)


def _overlay_phrase(dxf: Node, is_of_a_table: bool) -> str:
    if number_format := dxf.find("x:numFmt"):
        number_format.claim_attribute("numFmtId")
    if (fill := dxf.find("x:fill", "x:patternFill")) and fill.value("patternType") == "solid":
        fill.claim_attribute("patternType")
    if is_of_a_table and (font := dxf.find("x:font")):
        _claim_switched_off(font)
    return phrase_of(dxf) or "none"


def _fill_properties(fill: Node) -> Properties:
    """Leave out the colours that the fill's pattern does not paint."""
    if pattern := fill.find("x:patternFill"):
        type = pattern.value("patternType") or "none"
        if type in ("none", "solid"):
            pattern.claim_attribute("patternType")
            pattern.claim("x:bgColor", *(["x:fgColor"] if type == "none" else []))
        if type == "none" and pattern.is_empty:
            fill.claim_child(pattern)
    return {} if fill.is_empty else {"fill": Property("format", phrase_of(fill), "no fill")}


def _border_properties(border: Node) -> Properties:
    """Leave out the colour of a side if it is automatic, as it is by default."""
    for side in list(border.children):
        colour = side.find("x:color")
        if colour and phrases.as_xml(colour) in _AUTOMATIC:
            side.claim_child(colour)
            if side.is_empty:
                border.claim_child(side)
    return content_properties(border, "border ", "format")


def _missing(name: str, index: str) -> Properties:
    return {name: Property("format", f"missing {name} {index}", f"a {name}")}


_READERS = {"font": font_properties, "fill": _fill_properties, "border": _border_properties}
