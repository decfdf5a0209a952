"""Describes what a cell's or a note's string has besides its text: fonts and phonetic guides."""

from itertools import groupby

from functions.documents.compare import phrases
from functions.documents.compare.nodes import Node
from functions.documents.workbook.comparing.formats import font_properties
from functions.documents.workbook.comparing.markup.spreadsheet import phrase_of
from functions.documents.workbook.comparing.properties import Properties, listed, property_changes
from functions.documents.workbook.strings import unescaped


def markup_of(string: Node, base: Properties | None = None, *, with_text: bool = True) -> str:
    """Return all that a string has besides its text, or "" if that is nothing.

    A run's font is given by how it differs from `base`, the format of the cell.
    """
    base_font = {key: each for key, each in (base or {}).items() if key.startswith("x:font")}
    runs = [(_claim_text(each), _claim_font(each, base_font)) for each in _runs_of(string)]
    filled = [run for run in runs if run[0]]
    found = [
        f"{''.join(text for text, _ in group)!r} in {font}" if with_text else font
        for font, group in groupby(filled, lambda run: run[1])
        if font
    ]
    guides = string.claim("x:rPh")
    settings = string.claim("x:phoneticPr")
    for each in settings:
        each.claim_attribute("fontId")
    if guides:
        found += map(phrase_of, (*guides, *settings))
    for each in [x for x in string.children if x.is_empty and x.name in ("x:r", "x:t")]:
        string.claim_child(each)
    if not string.is_empty:
        found.append(phrases.as_xml(string))
    return ", ".join(found)


def _runs_of(string: Node) -> list[Node]:
    return [each for each in string.children if each.name in ("x:t", "x:r")]


def _claim_text(run: Node) -> str:
    text = ""
    for each in list(run.descendants("x:t")):
        text += each.claim_text()
        if each.is_empty:
            run.claim_child(each)
    return unescaped(text)


def _claim_font(run: Node, base: Properties) -> str:
    if (font := run.claim_one("x:rPr")) is None:
        return ""
    own = {key.replace("x:rFont", "x:name"): each for key, each in font_properties(font).items()}
    return "; ".join(each.after for each in property_changes(base, own)) if base else listed(own)
