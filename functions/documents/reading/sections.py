"""Makes the sections of an outline, and picks those that an address asks for."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from functions.documents.addresses import Address, Numbered
from functions.documents.opc.package import Package
from functions.documents.paragraphs.story import SMARTART_COPY, Story
from functions.documents.reading.story_lines import Line, StoryLines, addresses_of
from functions.documents.stories import stories_of

_SHAPE_AND_CELL_TAGS = [f"{{*}}{name}" for name in ("cNvPr", "tc")]


class Section(NamedTuple):
    """A heading of an outline and the lines under it."""

    title: str
    lines: list[str]
    part: str
    """What to pass to `outline` for these lines."""


class Wanted:
    """An address as someone typed it, to be held against those that the file has."""

    def __init__(self, typed: str) -> None:
        self.typed = typed
        self._folded = typed.casefold()
        self._range = re.fullmatch(r"(.* )(\d{1,9}) to (\d{1,9})", self._folded)

    def includes(self, address: Address) -> bool:
        """Return whether an address is the wanted one, or is inside it."""
        if not address.steps:
            return self._is(address)
        return any(self._is(Address(address.steps[: x + 1])) for x in range(len(address.steps)))

    def _is(self, address: Address) -> bool:
        spelled = str(address).casefold()
        last = address.steps[-1] if address.steps else None
        if self._range and isinstance(last, Numbered):
            start, first, final = self._range.groups()
            return spelled == f"{start}{last.number}" and int(first) <= last.number <= int(final)
        return spelled == self._folded


def story_sections(package: Package, wanted: Wanted | None = None) -> list[Section]:
    """Return a section for each slide and each other story with content, or for the wanted ones."""
    sections = []
    for story in _stories(package):
        if wanted is None or wanted.includes(story.address):
            outline = StoryLines(story)
            lines = [each.text for each in (*outline.text(), *outline.others())]
            if lines or _is_slide(story) or (wanted and not sections):
                sections.append(Section(outline.title, lines, str(story.address)))
    return sections


def inner_sections(package: Package, wanted: Wanted) -> list[Section]:
    """Return the lines for a paragraph, a table, a shape or the like, if the file has it."""
    sections = []
    for story in _stories(package):
        if any(map(wanted.includes, _addresses_in(story))):
            outline = StoryLines(story)
            lines = _from_first_to_last(list(outline.text()), wanted)
            lines += (each for each in outline.others() if _shows(each, wanted))
            texts = [each.text for each in lines] or [f"({wanted.typed} has no text)"]
            sections.append(Section(outline.title, texts, wanted.typed))
    return sections


def _stories(package: Package) -> Iterable[Story]:
    return (each for each in package.view(stories_of) if not each.address.has(SMARTART_COPY))


def _is_slide(story: Story) -> bool:
    return [step.noun for step in story.address.steps] == ["slide"]


def _addresses_in(story: Story) -> Iterator[Address]:
    for paragraph in story.paragraphs:
        yield from addresses_of(paragraph)
    yield from map(story.address_of, story.root.iter(_SHAPE_AND_CELL_TAGS))


def _from_first_to_last(lines: list[Line], wanted: Wanted) -> list[Line]:
    """Return the wanted lines with those between them, such as a table among paragraphs."""
    indexes = [index for index, line in enumerate(lines) if _shows(line, wanted)]
    return lines[indexes[0] : indexes[-1] + 1] if indexes else []


def _shows(line: Line, wanted: Wanted) -> bool:
    return any(map(wanted.includes, line.addresses))
