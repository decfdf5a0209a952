"""Warns of content that a reader of a file's new version will not see, and could in the old one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from functions.documents.addresses import Address
from functions.documents.compare.changes import Alert
from functions.documents.compare.units import excerpt
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element
from functions.documents.paragraphs.reader import StoryReader
from functions.documents.paragraphs.story import SMARTART_COPY, Story
from functions.documents.paragraphs.visibility import Reason, invisible_characters
from functions.documents.reading.readers import reader_of
from functions.documents.stories import stories_of
from functions.documents.workbook.reading.concealment import newly_concealed_in_workbook
from ontology.errors import counted

Key = TypeVar("Key")

_LONGEST_EXCERPT = 80
_MOST_ALERTS_FOR_A_REASON = 10
_MOST_PLACES_NAMED = 3
_MOST_WORDS_ADDED = 3
"""A rewording of concealed text that lengthens it by more than this conceals something new."""


@dataclass(frozen=True)
class _Concealed:
    """A stretch of text, or an object, that a reader does not see."""

    story: Story
    element: Element
    noun: str
    content: str
    reason: Reason
    act: object
    """Equal for things that were probably concealed together, such as consecutive paragraphs."""
    context: str
    """The whole text of its paragraph or object."""
    identity: str = ""

    @property
    def address(self) -> Address:
        return self.story.address_of(self.element)

    @property
    def key(self) -> tuple[str, str]:
        """What it is recognised by in another version, wherever it has moved to."""
        return self.noun, self.identity or " ".join(self.content.split())


def newly_concealed(old: Package | None, new: Package) -> Iterator[Alert]:
    """Yield an alert for each act that conceals content. With no old file, all of it is new."""
    if new.kind == "workbook":
        yield from newly_concealed_in_workbook(old, new)
        return

    @cache
    def is_same(part: str) -> bool:
        return old is not None and new.has_same_part(part, old)

    readers = [reader_of(story) for story in _stories(new)]
    unchanged = {each.story.part for each in readers if all(map(is_same, each.sources))}
    found = [x for each in readers if each.story.part not in unchanged for x in _concealed(each)]
    if found and old is not None:
        stories = (each for each in _stories(old) if each.part not in unchanged)
        found = _not_among(found, [x for each in stories for x in _concealed(reader_of(each))])
    yield from map(_alert, _by_act(found))


def _stories(package: Package) -> list[Story]:
    return [each for each in package.view(stories_of) if not each.address.has(SMARTART_COPY)]


def _concealed(reader: StoryReader) -> Iterator[_Concealed]:
    story = reader.story
    for element, noun, content, reason, identity in reader.concealed_objects():
        act = (story, None if reason.state == "covered" else element)
        yield _Concealed(story, element, noun, content, reason, act, content, identity)
    last_seen = None
    for paragraph in story.paragraphs:
        stretches = reader.stretches(paragraph.element)
        text = "".join([each.text for each in stretches])
        found = [(x, look.concealment) for x, look in stretches if look.concealment and x.strip()]
        found += invisible_characters(text)
        if not found and text.strip():
            last_seen = paragraph.element
        elif found and not paragraph.is_copy:
            for content, reason in found:
                act = (story, last_seen)
                yield _Concealed(story, paragraph.element, "text", content, reason, act, text)


def _not_among(found: list[_Concealed], earlier: list[_Concealed]) -> list[_Concealed]:
    """Return what was not concealed before, either as it is or in slightly other words."""
    found, earlier = _without(found, earlier), _without(earlier, found)
    before, after = _by_place(earlier), _by_place(found)
    reworded = {x for x in after if x in before and _is_reworded(before[x], after[x])}
    return [each for each in found if (each.noun, each.address) not in reworded]


def _by_place(items: list[_Concealed]) -> dict[tuple[str, Address], list[_Concealed]]:
    places = defaultdict(list)
    for each in items:
        places[each.noun, each.address].append(each)
    return places


def _without(these: list[_Concealed], those: list[_Concealed]) -> list[_Concealed]:
    """Remove one of `these` for each equal one of `those`, by choice one at the same address."""
    for with_address in (True, False):
        keys = [[(x.key, with_address and x.address) for x in side] for side in (these, those)]
        shared = Counter(keys[0]) & Counter(keys[1])
        these, those = _less(these, keys[0], shared), _less(those, keys[1], shared)
    return these


def _less(items: list[_Concealed], keys: Iterable[Key], counts: Counter[Key]) -> list[_Concealed]:
    """Return the items, without as many of each key as `counts` says."""
    left, kept = counts.copy(), []
    for item, key in zip(items, keys, strict=True):
        left[key] -= 1
        if left[key] < 0:
            kept.append(item)
    return kept


def _is_reworded(old: list[_Concealed], new: list[_Concealed]) -> bool:
    """Return whether the concealed words at one place were only removed, or replaced by a few."""
    before, after = (_words(" ".join(each.content for each in side)) for side in (old, new))
    gained, lost = after - before, before - after
    if not gained:
        return not new[0].identity  # With another identity, it is another slide.
    is_written_anew = gained <= _words(new[0].context) - _words(old[0].context)
    is_replacement = bool(lost) and gained.total() <= lost.total() + _MOST_WORDS_ADDED
    return is_written_anew and is_replacement


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+|\S", text))


def _by_act(found: list[_Concealed]) -> Iterator[list[_Concealed]]:
    """Group what one act concealed. Many acts of one kind count as one, and so does a style."""
    acts: dict[Reason, dict[object, list[_Concealed]]] = defaultdict(lambda: defaultdict(list))
    for each in found:
        acts[each.reason][each.act].append(each)
    for reason, groups in acts.items():
        if reason.style or len(groups) > _MOST_ALERTS_FOR_A_REASON:
            yield [each for group in groups.values() for each in group]
        else:
            yield from groups.values()


def _alert(group: list[_Concealed]) -> Alert:
    first, reason = group[0], group[0].reason
    places: dict[Address, list[str]] = defaultdict(list)
    for each in group:
        places[each.address].append(each.content.strip())
    excerpts = [
        (address, excerpt(" … ".join(texts), _LONGEST_EXCERPT)) for address, texts in places.items()
    ]
    what = f"The {first.noun} {excerpts[0][1]}" if first.content else f"The {first.noun}"
    how = f" through the style {reason.style!r}" if reason.style else ""
    why = f": {reason.detail}" if reason.detail else ", so a reader will not see it"
    message = f"{what} is {reason.state}{how}{why}."
    if others := excerpts[1:]:
        named = [f"{excerpt} at {address}" for address, excerpt in others[:_MOST_PLACES_NAMED]]
        among = ", among them" if len(others) > len(named) else ":"
        message += f" The same goes for {counted(len(others), 'more place')}{among} "
        message += f"{'; '.join(named)}."
    return Alert(first.address, message)
