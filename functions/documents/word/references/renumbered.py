"""Works out which typed references an edit has made stale, and what they should now say."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from functions.documents.opc.xml import Element
from functions.documents.paragraphs.paragraph import text_of
from functions.documents.paragraphs.runs import Runs
from functions.documents.paragraphs.story import Story
from functions.documents.word.fields.field import Fields
from functions.documents.word.reading.clauses import typed_number
from functions.documents.word.reading.numbering import Number, bare
from functions.documents.word.references.document import Document
from functions.documents.word.references.typed import (
    ANY_CLAUSE,
    ANY_DIVISION,
    Typed,
    has_typed_references,
    typed_references,
)
from functions.documents.word.references.versions import Versions

_CAPTION = re.compile(r"\s*([^\W\d]+)\s(\w+(?:[.-]\d+)?)")
_LAST_PART = re.compile(r" ?\(\w+\)$")


class Name(NamedTuple):
    """What a reference calls a paragraph."""

    noun: str
    """The word that is part of its number, as in "Article 4", in lower case, or else ""."""
    number: str


class Renumbered(NamedTuple):
    """A typed reference to something whose number has changed."""

    story: Story
    paragraph: Element
    typed: Typed
    number: str | None
    """What it should say, or None if what it meant was deleted."""
    is_certain: bool
    is_in_new_text: bool

    def __str__(self) -> str:
        fate = f"is now {self.number}" if self.number else "was deleted"
        return f"{self.typed.noun} {self.typed.number} ({fate})"


class Renumbering:
    """The names that numbered paragraphs and captions had before an edit, and have after it."""

    def __init__(self, versions: Versions) -> None:
        self._versions = versions
        self._captions = _captions_in(versions.old) | _captions_in(versions.new)

    def stale(self) -> Iterator[Renumbered]:
        """Yield the typed references that the edit left behind, in order."""
        if not any(map(self._has_changed, self._versions.old.positions)):
            return
        for story, paragraphs in self._versions.new.paragraphs.items():
            if not story.address.has("comments"):
                found = [each for paragraph in paragraphs for each in self._in(story, paragraph)]
                yield from _outside_fields(story, found)

    def _has_changed(self, paragraph: Element) -> bool:
        """Return whether a clause or a caption has gone, or has another number."""
        old, new = self._versions.old, self._versions.new
        later = self._versions.later.get(paragraph)
        if later is not None and old.texts[paragraph] == new.texts[later]:
            was, now = old.numbers.get(paragraph), new.numbers.get(later)
            is_same_count = (was and was.counts) == (now and now.counts)
            if is_same_count and paragraph not in self._captions:
                return False  # This spares writing out its number.
        name = self._name_in(old, paragraph)
        return name is not None and name.number != self._number_now(paragraph)

    def _name_in(self, document: Document, paragraph: Element) -> Name | None:
        """Return what a paragraph is called by its automatic number, typed number or caption."""
        if paragraph in self._captions:
            return self._captions[paragraph]
        if (number := document.numbers.get(paragraph)) and number.text:
            return _name_of(number)
        if typed := typed_number(text_of(paragraph)):
            noun = _noun_in(typed)
            return Name(noun, bare(typed[len(noun) :]))
        return None

    @cached_property
    def _old(self) -> dict[Element, Name]:
        old = self._versions.old
        return {x: name for x in old.positions if (name := self._name_in(old, x))}

    @cached_property
    def _by_number(self) -> dict[str, list[Element]]:
        found = defaultdict(list)
        for paragraph, name in self._old.items():
            found[name.number].append(paragraph)
        return found

    def _in(self, story: Story, paragraph: Element) -> Iterator[Renumbered]:
        versions = self._versions
        if not has_typed_references(versions.new.texts[paragraph]):
            return
        earlier = versions.earlier.get(paragraph)
        olds = [] if earlier is None else list(typed_references(text_of(earlier)))
        news = list(typed_references(text_of(paragraph)))
        said_before, said_now = (Counter(x.number for x in each) for each in (olds, news))
        is_untouched = said_before <= said_now
        for index, typed in enumerate(news):
            said = olds[index : index + 1] if len(olds) == len(news) else olds
            is_new = all(each[:2] != typed[:2] for each in said)
            if is_new and len(olds) == len(news):
                continue  # The edit has mended it.
            if followed := self._follow(typed, earlier):
                # Among references that came or went, an equal one may be another that was mended.
                is_certain = followed[1] and (len(olds) == len(news) or is_untouched)
                yield Renumbered(story, paragraph, typed, followed[0], is_certain, is_new)

    def _follow(self, typed: Typed, holder: Element | None) -> tuple[str | None, bool] | None:
        """Return what a reference should say and whether that is certain, if it should change."""
        prefix, number, targets = self._resolve(typed, holder)
        if len(targets) > 1 and holder is not None and typed.noun in ("clause", *ANY_DIVISION):
            targets = self._main_among(targets, holder) or targets
        now = [self._number_now(each) for each in targets]
        changed = [each for each in now if each != number]
        if not changed:
            return None
        is_certain = len(set(now)) == 1 and not typed.is_doubtful
        is_certain &= all(self._suits(typed.noun, each) for each in targets)
        if changed[0] is None:
            return None, is_certain
        if prefix:  # It says only "(b)", and goes on leaving out the levels above.
            part = "".join(re.findall(r"\(\w+\)", changed[0])[-typed.number.count("(") :])
            return None if part == typed.number else (part, is_certain)
        rest = typed.number[_length_of(number, typed.number) :]
        return changed[0] + rest, is_certain

    def _resolve(self, typed: Typed, holder: Element | None) -> tuple[str, str, list[Element]]:
        """Return the levels that a reference leaves out, its whole number, and who had that."""
        number = typed.number.replace(" ", "")
        if number.startswith("("):
            prefix = typed.previous.replace(" ", "") or self._context_of(holder)
            while prefix:
                if targets := self._named(typed.noun, prefix + number):
                    return prefix, prefix + number, targets
                prefix = _without_last_part(prefix)
            return "", number, []
        while number:  # The parts at its end may be lettered inside one paragraph.
            if targets := self._named(typed.noun, number):
                return "", number, targets
            number = _without_last_part(number)
        return "", number, []

    def _named(self, noun: str, number: str) -> list[Element]:
        found = self._by_number.get(number, [])
        if own := [each for each in found if self._old[each].noun == noun]:
            return own
        is_general = noun in (*ANY_CLAUSE, *ANY_DIVISION)
        return [each for each in found if is_general and not self._old[each].noun]

    def _context_of(self, paragraph: Element | None) -> str:
        number = self._versions.old.number_above(paragraph)
        return _name_of(number).number if number else ""

    def _number_now(self, paragraph: Element) -> str | None:
        later = self._versions.later.get(paragraph)
        name = None if later is None else self._name_in(self._versions.new, later)
        return name.number if name else None

    def _suits(self, noun: str, paragraph: Element) -> bool:
        """Return whether people would use a noun for a paragraph. A list's item is no section."""
        if self._old[paragraph].noun or noun in ANY_CLAUSE:
            return True
        old = self._versions.old
        number = old.numbers.get(paragraph)
        is_heading = old.styles.heading_level(paragraph) is not None
        return is_heading or (number is not None and number.series in self._series_with_levels)

    def _main_among(self, targets: list[Element], holder: Element) -> list[Element]:
        """Return the targets in the document's longest list, if the reference is amid that too."""
        old = self._versions.old
        first, last, series = self._main_list
        if not first <= old.positions.get(holder, -1) <= last:
            return []
        return [x for x in targets if x in old.numbers and old.numbers[x].series == series]

    @cached_property
    def _main_list(self) -> tuple[int, int, object]:
        old = self._versions.old
        numbered = {x: number.series for x, number in old.numbers.items() if number.text}
        for series, _ in Counter(numbered.values()).most_common(1):
            positions = [old.positions[x] for x, own in numbered.items() if own == series]
            return positions[0], positions[-1], series
        return 0, 0, None

    @cached_property
    def _series_with_levels(self) -> set[object]:
        return {each.series for each in self._versions.old.numbers.values() if each.depth}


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


def _without_last_part(number: str) -> str:
    return _LAST_PART.sub("", number) if number.endswith(")") else ""


def _length_of(number: str, typed: str) -> int:
    """Return how much of a typed number spells another, which has no spaces."""
    match = re.match(" ?".join(map(re.escape, number)), typed)
    return match.end() if match else len(typed)


def _outside_fields(story: Story, found: list[Renumbered]) -> Iterator[Renumbered]:
    """Leave out the numbers that are the results of fields, which Word works out itself."""
    if found:
        nodes = [Runs(x.paragraph).spans(x.typed.start, x.typed.end) for x in found]
        inside = Fields(story.root).updated_around([x.node for spans in nodes for x in spans])
        for each, spans in zip(found, nodes, strict=True):
            if not any(span.node in inside for span in spans):
                yield each
