"""Works out which typed references an edit has made stale, and what they should now say."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from functions.documents.opc.xml import Element
from functions.documents.paragraphs.paragraph import text_of
from functions.documents.paragraphs.runs import Runs
from functions.documents.paragraphs.story import Story
from functions.documents.word.fields.field import Fields
from functions.documents.word.references.targets import Meaning, Targets
from functions.documents.word.references.typed import Typed, has_typed_references, typed_references
from functions.documents.word.references.versions import Versions

Status = Literal["certain", "doubtful", "in new text", "retyped"]
"""A retyped reference got a new number from the edit, but not that of the clause which it meant."""


class Renumbered(NamedTuple):
    """A typed reference to something whose number has changed."""

    story: Story
    paragraph: Element
    typed: Typed
    said: str
    """The number that it had before the edit."""
    number: str | None
    """What it should say, or None if what it meant was deleted."""
    status: Status
    takes_in_more: bool
    """Whether it ends a range in which the edit has put another clause."""

    def __str__(self) -> str:
        fate = f"is now {self.number}" if self.number else "was deleted"
        fate += ", so its range takes in a new clause" if self.takes_in_more else ""
        return f"{self.typed.noun} {self.said} ({fate})"


class StaleReferences:
    """Finds the typed references to clauses and captions that an edit renumbered or deleted."""

    def __init__(self, versions: Versions) -> None:
        self._versions = versions
        self._old, self._new = Targets(versions.old), Targets(versions.new)

    def __iter__(self) -> Iterator[Renumbered]:
        """Yield the typed references that the edit left behind, in order."""
        if not any(map(self._has_changed, self._versions.old.positions)):
            return
        for story, paragraphs in self._versions.new.paragraphs.items():
            if not story.address.has("comments"):
                found = [
                    each for paragraph in paragraphs for each in self._stale_in(story, paragraph)
                ]
                yield from _outside_fields(story, found)

    def _has_changed(self, paragraph: Element) -> bool:
        """Return whether a clause or a caption has gone, or has another number."""
        old, new = self._versions.old, self._versions.new
        later = self._versions.later.get(paragraph)
        if later is not None and old.texts[paragraph] == new.texts[later]:
            was, now = old.numbers.get(paragraph), new.numbers.get(later)
            is_same_count = (was and was.counts) == (now and now.counts)
            if is_same_count and paragraph not in self._old.captions:
                return False  # This spares writing out its number.
        name = self._old.name_of(paragraph)
        return name is not None and name.number != self._number_now(paragraph)

    def _stale_in(self, story: Story, paragraph: Element) -> Iterator[Renumbered]:
        if not has_typed_references(self._versions.new.texts[paragraph]):
            return
        earlier = self._versions.earlier.get(paragraph)
        olds = self._old_references.get(earlier, [])
        for typed, old, status in _paired(olds, typed_references(text_of(paragraph))):
            meaning = self._old.meant_by(old, earlier)
            numbers = [self._wording_now(old, meaning, each) for each in meaning.paragraphs]
            changed = [each for each in numbers if each != old.number]
            if not changed or changed[0] == typed.number or "law" in (old.scope, typed.scope):
                continue
            is_certain = len(set(numbers)) == 1 and self._is_certain(old, typed, meaning)
            if status == "retyped" and not (is_certain and changed[0]):
                continue  # The edit has settled what was in doubt.
            if status == "certain" and not is_certain:
                status = "doubtful"
            is_wider = typed.ends_a_range and self._takes_in_more(old, meaning, earlier)
            yield Renumbered(story, paragraph, typed, old.number, changed[0], status, is_wider)

    def _wording_now(self, typed: Typed, meaning: Meaning, target: Element) -> str | None:
        """Return what a reference should say if it means this target, or None if that is gone."""
        now = self._number_now(target)
        if now is None or now == meaning.number:
            return now and typed.number
        if typed.number.startswith("("):  # It goes on leaving out the levels above.
            return "".join(re.findall(r"\(\w+\)", now)[-typed.number.count("(") :]) or now
        return now + typed.number[_length_of(meaning.number, typed.number) :]

    def _number_now(self, paragraph: Element) -> str | None:
        later = self._versions.later.get(paragraph)
        name = None if later is None else self._new.name_of(later)
        return name.number if name else None

    def _is_certain(self, old: Typed, new: Typed, meaning: Meaning) -> bool:
        """Return whether nothing suggests that a reference means something else."""
        if not {old.scope, new.scope} <= {"own", "unstated"}:
            return False
        if old.scope == "unstated" and self._leads[old.noun, old.is_dotted] <= 0:
            return False
        titled = self._numbers_by_title.get(old.title.casefold(), [""])
        has_own_title = any(x is not None and meaning.number.startswith(x) for x in titled)
        return has_own_title and all(self._old.suits(old.noun, x) for x in meaning.paragraphs)

    def _takes_in_more(self, end: Typed, meaning: Meaning, holder: Element | None) -> bool:
        """Return whether the edit has added a clause of a range's own level inside it."""
        new, later = self._versions.new, self._versions.later
        first = self._old.meant_by(end._replace(number=end.previous), holder)
        ends = [later.get(x.paragraphs[0]) for x in (first, meaning) if x.paragraphs]
        numbered = [x for x in ends if x is not None and x in new.numbers]
        if len(numbered) < 2:
            return False
        start, stop = (new.positions[each] for each in numbered)
        depth = new.numbers[numbered[1]].depth
        return any(start < new.positions[x] < stop for x in self._added_by_depth[depth])

    @cached_property
    def _added_by_depth(self) -> dict[int, list[Element]]:
        found = defaultdict(list)
        for paragraph, number in self._versions.new.numbers.items():
            if paragraph not in self._versions.earlier:
                found[number.depth].append(paragraph)
        return found

    @cached_property
    def _old_references(self) -> dict[Element | None, list[Typed]]:
        texts = self._versions.old.texts.items()
        return {x: typed_references(text_of(x)) for x, text in texts if has_typed_references(text)}

    @cached_property
    def _leads(self) -> Counter[tuple[str, bool]]:
        """How many more of the document's references are to its own numbers than to others.

        They are counted by their noun and by whether the number is dotted. An amendment mostly uses
        "clause" for another document, and a contract with clauses uses "section" for laws.
        """
        leads: Counter[tuple[str, bool]] = Counter()
        for holder, references in self._old_references.items():
            for each in (x for x in references if x.scope != "unclear" and x.number[0] != "["):
                is_own = each.scope in ("own", "unstated")
                has_target = is_own and self._old.meant_by(each, holder).paragraphs
                for is_dotted in (True, False) if each.scope == "other" else (each.is_dotted,):
                    leads[each.noun, is_dotted] += 1 if has_target else -1
        return leads

    @cached_property
    def _numbers_by_title(self) -> dict[str, list[str | None]]:
        """The earlier number of each clause by its text. One that the edit added has None."""
        old, new = self._versions.old, self._versions.new
        titles = [(old.texts[x], name.number) for x, name in self._old.names.items()]
        added = [(new.texts[x], None) for each in self._added_by_depth.values() for x in each]
        found: dict[str, list[str | None]] = defaultdict(list)
        for title, number in (*titles, *added):
            if title.strip():
                found[title.strip().casefold()].append(number)
        return found


def _paired(olds: list[Typed], news: list[Typed]) -> Iterator[tuple[Typed, Typed, Status]]:
    """Yield each reference of a paragraph, with what it was before the edit if that is known."""
    if len(olds) == len(news):
        for old, new in zip(olds, news, strict=True):
            if old.noun == new.noun:
                yield new, old, "certain" if old.number == new.number else "retyped"
        return
    before, after = (Counter((x.noun, x.number) for x in each) for each in (olds, news))
    for new in news:
        if (new.noun, new.number) not in before:
            yield new, new, "in new text"
        else:  # Among references that came or went, an equal one may be another that was mended.
            yield new, new, "certain" if before <= after else "doubtful"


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
