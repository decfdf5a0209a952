"""Describes what a cell's or a note's string has besides its text: fonts and phonetic guides."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from functions.documents.compare import phrases
from functions.documents.compare.nodes import Node
from functions.documents.workbook.comparing.formats import font_properties
from functions.documents.workbook.comparing.markup.spreadsheet import phrase_of
from functions.documents.workbook.comparing.properties import Properties, listed, property_changes
from functions.documents.workbook.strings import unescaped

_WORD_OR_MARK = re.compile(r"\w+|\W")


class _Run(NamedTuple):
    text: str
    font: str
    """It is "" for the font of the cell."""


@dataclass(frozen=True)
class RichText:
    """What a string has besides its text. `RichText()` has nothing."""

    runs: Sequence[_Run] = ()
    """Neighbours differ in their fonts."""
    others: Sequence[str] = ()
    """A phrase for each phonetic guide, and the XML of anything else."""

    @property
    def fonts(self) -> list[str]:
        return [each.font for each in self.runs if each.font]

    @property
    def is_plain(self) -> bool:
        return not (self.fonts or self.others)

    def __str__(self) -> str:
        styled = [f"{text!r} in {font}" for text, font in self.runs if font]
        return ", ".join([*styled, *self.others]) or "plain text"

    def is_restyled_in(self, new: "RichText") -> bool:
        """Return whether another version differs in more than its words."""
        if (self.fonts, [*self.others]) != (new.fonts, [*new.others]):
            return True
        if self.is_plain or self.runs == new.runs:
            return False
        had, has = self._words(), new._words()
        matcher = SequenceMatcher(None, [x.text for x in had], [x.text for x in has])
        blocks = matcher.get_matching_blocks()
        is_retyped = "".join(x.text for x in had) != "".join(x.text for x in has)
        return not is_retyped or any(
            had[a + n].font != has[b + n].font and had[a + n].text.strip()
            for a, b, size in blocks
            for n in range(size)
        )

    def _words(self) -> list[_Run]:
        return [_Run(x, font) for text, font in self.runs for x in _WORD_OR_MARK.findall(text)]


def read_rich_text(string: Node, base: Properties | None = None) -> RichText:
    """Read a string. A run's font is given by how it differs from `base`, the cell's format."""
    base_font = {key: each for key, each in (base or {}).items() if key.startswith("x:font")}
    stored = [_Run(_claim_text(each), _claim_font(each, base_font)) for each in _runs_of(string)]
    by_font = groupby((each for each in stored if each.text), lambda run: run.font)
    runs = [_Run("".join(each.text for each in group), font) for font, group in by_font]
    guides = string.claim("x:rPh")
    settings = string.claim("x:phoneticPr")
    for each in settings:
        each.claim_attribute("fontId")
    others = [phrase_of(each) for each in (*guides, *settings)] if guides else []
    for each in [x for x in string.children if x.is_empty and x.name in ("x:r", "x:t")]:
        string.claim_child(each)
    if not string.is_empty:
        others.append(phrases.as_xml(string))
    return RichText(runs, others)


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
    own = font_properties(font)
    return "; ".join(each.after for each in property_changes(base, own)) if base else listed(own)
