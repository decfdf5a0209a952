"""Works out what Word would show for a cross-reference or a caption's number."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from functions.documents.opc.xml import Element, is_true, tag_of, whole_number, word_attribute
from functions.documents.paragraphs.locating import is_fallback
from functions.documents.paragraphs.numerals import numeral
from functions.documents.paragraphs.paragraph import is_deleted
from functions.documents.word.fields.codes import CASES
from functions.documents.word.fields.text import elements_between, plain
from functions.documents.word.reading.numbering import Number, bare
from functions.documents.word.reading.styles import child_value
from functions.documents.word.references.document import Bookmark, Document, Reference

COUNTERS = ("SEQ", "STYLEREF")
"""The fields that make up a caption's number. Other references quote their results."""
CROSS_REFERENCES = ("REF", "NOTEREF")

_NUMERALS = {
    "ROMAN": "upperRoman",
    "Roman": "upperRoman",
    "roman": "lowerRoman",
    "ALPHABETIC": "upperLetter",
    "alphabetic": "lowerLetter",
    **dict.fromkeys(("ARABIC", "Arabic", "arabic"), "decimal"),
}


class Results:
    """The results of a document's references."""

    def __init__(self, document: Document) -> None:
        self._document = document

    def of(self, reference: Reference) -> list[str]:
        """Return the right ways to write a result, the usual one first, or none if it is unknown.

        Two versions of a field have the same way at the same index.
        """
        code = reference.code
        if code.kind == "SEQ":
            return [self._sequences[reference]] if reference in self._sequences else []
        if code.kind == "STYLEREF":
            return self._chapter(reference)
        target = self._document.target_of(reference)
        is_known = all(each.lower() in CASES for each in code.formats)
        if target is None or not is_known or "d" in code.switches:
            return []
        results = self._quoted(reference, target)
        if "p" in code.switches:
            results = [f"{each} {self._direction(reference, target)}".strip() for each in results]
        for name in code.formats:
            results = [CASES[name.lower()](each) for each in results]
        return results

    def source_of(self, reference: Reference) -> object:
        """Return a value that changes when a result should, even if `of` cannot say to what."""
        if reference.code.is_formula:
            words = re.findall(r"\w+", reference.field.instruction.casefold())
            return [self._value_of(each) for each in words if each in self._document.bookmarks]
        target = self._document.target_of(reference)
        if target is None or reference.code.kind == "NOTEREF":
            return self.of(reference)
        if reference.code.asks_for_a_number:
            number = self._document.numbers.get(target.paragraph)
            return number and number.in_context()
        return self.of(reference) if "p" in reference.code.switches else self._value_of(target.name)

    def _value_of(self, bookmark: str) -> object:
        field = self._document.form_fields.get(name := bookmark.casefold())
        return field.value if field else plain(self._document.bookmarks[name].text)

    def _quoted(self, reference: Reference, target: Bookmark) -> list[str]:
        if reference.code.quotes_a_bookmark and (field := self._document.form_field_of(reference)):
            text = field.quoted_by(reference.code)
            return [] if text is None else [text]
        if not reference.code.switches.keys().isdisjoint("#@"):
            return []
        if reference.code.kind == "NOTEREF":
            marks = elements_between(target.start, target.end)
            return [self._notes[each] for each in marks if each in self._notes][:1]
        if reference.code.asks_for_a_number:
            number = self._document.numbers.get(target.paragraph)
            return self._numbers(reference, number) if number and number.text else []
        if "p" in reference.code.switches:
            return [""]
        text = target.text
        return [text] if text.strip() and "\n" not in text else []

    def _numbers(self, reference: Reference, number: Number) -> list[str]:
        switches = reference.code.switches
        words = "t" not in switches
        own = number.in_context(number.depth, words=words)
        if "n" in switches:
            return [own]
        full = [number.in_context(words=words), number.in_context(words=words, stops=True)]
        if "w" in switches:
            return full
        # From a paragraph with no number, some programs give it all and some go by the one above.
        document = self._document
        heres = (
            document.numbers.get(reference.paragraph),
            document.number_above(reference.paragraph),
        )
        shared = [number.levels_shared_with(each) if each else 0 for each in heres]
        relative = [number.in_context(each, words=words) for each in shared]
        shorter = [number.in_context(x, words=words) for x in range(number.depth, 0, -1)]
        return [*relative, *full, *shorter]

    def _direction(self, reference: Reference, target: Bookmark) -> str:
        """Return "above" or "below". In another language or story, the field keeps its word."""
        word = "".join(plain(reference.shown).split()[-1:])
        here, there = map(self._document.positions.get, (reference.paragraph, target.paragraph))
        if word.lower() not in ("above", "below") or here is None or there is None or here == there:
            return word
        return "above" if there < here else "below"

    def _chapter(self, reference: Reference) -> list[str]:
        """Return the number of the heading above, which `STYLEREF 1 \\s` puts in a caption."""
        if "s" not in reference.code.switches or reference.story is not self._document.body:
            return []
        heading = self._heading_above(reference.paragraph, reference.code.subject)
        number = None if heading is None else self._document.numbers.get(heading)
        return [bare(number.in_context(number.depth, words=False))] if number else []

    def _heading_above(self, paragraph: Element, level: str) -> Element | None:
        headings, positions = self._headings[whole_number(level, 0)], self._document.positions
        index = bisect_right(headings, positions[paragraph], key=positions.__getitem__)
        return headings[index - 1] if index else None

    @cached_property
    def _headings(self) -> dict[int, list[Element]]:
        """The headings that are at each level or a higher one."""
        found = defaultdict(list)
        for each in self._document.positions:
            for level in range(self._document.styles.heading_level(each) or 10, 10):
                found[level].append(each)
        return found

    @cached_property
    def _sequences(self) -> dict[Reference, str]:
        return dict([*self._count(with_copies=False), *self._count(with_copies=True)])

    def _count(self, with_copies: bool) -> Iterator[tuple[Reference, str]]:
        """Number the captions, with either the text boxes or their copies for older programs."""
        counts: Counter[str] = Counter()
        chapters: dict[str, Element | None] = {}
        skipped = "Choice" if with_copies else "Fallback"
        for each in self._document.references:
            code, name = each.code, each.code.subject.casefold()
            if code.kind != "SEQ" or each.story is not self._document.body:
                continue
            if any(tag_of(outer) == skipped for outer in each.paragraph.iterancestors()):
                continue
            if "s" in code.switches:
                chapter = self._heading_above(each.paragraph, code.switches["s"])
                if chapters.get(name) is not chapter:
                    counts[name], chapters[name] = 0, chapter
            step = 0 if "c" in code.switches else 1
            counts[name] = whole_number(code.switches.get("r"), counts[name] + step)
            format = _NUMERALS.get(next(iter(code.formats), "ARABIC"))
            is_shown = "h" not in code.switches and "#" not in code.switches
            if format and is_shown and is_fallback(each.paragraph) == with_copies:
                yield each, numeral(counts[name], format)

    @cached_property
    def _notes(self) -> dict[Element, str]:
        """The number at each footnote's or endnote's mark, unless the numbers restart."""
        root, numbers = self._document.body.root, {}
        for kind, usual in (("footnote", "decimal"), ("endnote", "lowerRoman")):
            settings = list(root.iter(f"{{*}}{kind}Pr"))
            if any(
                child_value(each, "numRestart") not in (None, "continuous") for each in settings
            ):
                continue
            first = next(iter(settings), None)
            marks = (
                each
                for each in root.iter(f"{{*}}{kind}Reference")
                if not is_deleted(each) and not is_true(word_attribute(each, "customMarkFollows"))
            )
            for count, mark in enumerate(marks, whole_number(child_value(first, "numStart"), 1)):
                numbers[mark] = numeral(count, child_value(first, "numFmt") or usual)
        return numbers
