"""Finds the paragraphs of one version of a document that a typed reference can mean."""

import re
from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

from functions.documents.opc.xml import Element
from functions.documents.paragraphs.paragraph import text_of
from functions.documents.word.reading.clauses import typed_number
from functions.documents.word.reading.numbering import Number, bare
from functions.documents.word.references.contents import contents_of
from functions.documents.word.references.document import Document
from functions.documents.word.references.typed import CLAUSES, DIVISIONS, ITEMS, Typed

_CAPTION = re.compile(r"\s*([^\W\d]+)\s(\w+(?:[.-]\d+)?)")
_LAST_PART = re.compile(r" ?\(\w+\)$")


class Name(NamedTuple):
    """What a reference calls a paragraph."""

    noun: str
    """The word that is part of its number, as in "Article 4", in lower case, or else ""."""
    number: str


class Meaning(NamedTuple):
    """What a reference can mean."""

    number: str
    """Their whole number. A reference may leave out its start, or go on to lettered parts."""
    paragraphs: list[Element]


class Targets:
    """The numbered paragraphs and the captions of a document's body."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.captions = _captions_in(document)

    def name_of(self, paragraph: Element) -> Name | None:
        """Return what a paragraph is called by its automatic number, typed number or caption."""
        if paragraph in self.captions:
            return self.captions[paragraph]
        if (number := self._document.numbers.get(paragraph)) and number.text:
            return _name_of(number)
        if typed := typed_number(text_of(paragraph)):
            noun = _noun_in(typed)
            return Name(noun, bare(typed[len(noun) :]))
        return None

    @cached_property
    def names(self) -> dict[Element, Name]:
        """The name of each paragraph that has one. An entry of the contents only repeats one."""
        entries = {x for each in contents_of(self._document) for x in each.paragraphs}
        paragraphs = (each for each in self._document.positions if each not in entries)
        return {x: name for x in paragraphs if (name := self.name_of(x))}

    def meant_by(self, typed: Typed, holder: Element | None) -> Meaning:
        """Return what a reference in some paragraph can mean, which may be nothing."""
        for number in self._readings(typed, holder):
            if found := self._named(typed.noun, number):
                if len(found) > 1 and typed.noun in ("clause", *DIVISIONS):
                    found = self._main_among(found, holder) or found
                return Meaning(number, found)
        return Meaning(typed.number, [])

    def suits(self, noun: str, paragraph: Element) -> bool:
        """Return whether people would use a noun for a paragraph. A list's item is no section."""
        if self.names[paragraph].noun or noun in CLAUSES:
            return True
        number = self._document.numbers.get(paragraph)
        is_heading = self._document.styles.heading_level(paragraph) is not None
        if noun in ITEMS:
            return not is_heading
        return is_heading or (number is not None and number.series in self._series_with_levels)

    def _readings(self, typed: Typed, holder: Element | None) -> list[str]:
        """Return the whole numbers that a reference can stand for, the likeliest first."""
        number = typed.number.replace(" ", "")
        if not number.startswith("("):
            return _shortenings(number)  # The parts at its end may be lettered in one paragraph.
        above = self._document.number_above(holder)
        context = typed.previous.replace(" ", "") or (_name_of(above).number if above else "")
        return [each + number for each in _shortenings(context)]

    def _named(self, noun: str, number: str) -> list[Element]:
        found = self._by_number.get(number, [])
        if own := [each for each in found if self.names[each].noun == noun]:
            return own
        is_general = noun in (*CLAUSES, *DIVISIONS, *ITEMS)
        return [each for each in found if is_general and not self.names[each].noun]

    def _main_among(self, found: list[Element], holder: Element | None) -> list[Element]:
        """Return those in the document's longest list, if the reference is amid that too.

        A list that comes after another with the same numbers may be a schedule, and does not count.
        """
        document, (series, span) = self._document, self._main_list
        if holder is None or document.positions.get(holder, -1) not in span:
            return []
        main = [x for x in found if x in document.numbers and document.numbers[x].series == series]
        return main if found[0] in main else []

    @cached_property
    def _by_number(self) -> dict[str, list[Element]]:
        found = defaultdict(list)
        for paragraph, name in self.names.items():
            found[name.number].append(paragraph)
        return found

    @cached_property
    def _main_list(self) -> tuple[object, range]:
        document = self._document
        numbered = {x: number.series for x, number in document.numbers.items() if number.text}
        for series, _ in Counter(numbered.values()).most_common(1):
            positions = [document.positions[x] for x, own in numbered.items() if own == series]
            return series, range(positions[0], positions[-1] + 1)
        return None, range(0)

    @cached_property
    def _series_with_levels(self) -> set[object]:
        return {each.series for each in self._document.numbers.values() if each.depth}


def _captions_in(document: Document) -> dict[Element, Name]:
    names = {}
    for each in document.references:
        is_caption = each.code.kind == "SEQ" and not each.story.is_copy(each.paragraph)
        if is_caption and (match := _CAPTION.match(text_of(each.paragraph))):
            names[each.paragraph] = Name(match[1].lower(), match[2])
    return names


def _name_of(number: Number) -> Name:
    text = number.in_context(words=False)
    is_whole = number.text.count("(") == 0 or number.depth == 0
    return Name(
        _noun_in(number.text) if is_whole else "", text if "(" in text else text.rstrip(")")
    )


def _noun_in(number: str) -> str:
    match = re.match(r"([^\W\d]{4,})\s", number)
    return match[1].lower() if match else ""


def _shortenings(number: str) -> list[str]:
    """Return "4.1(a)(i)", "4.1(a)" and "4.1" for the first of those."""
    shorter = _LAST_PART.sub("", number)
    return [number, *(_shortenings(shorter) if shorter != number else [])] if number else []
