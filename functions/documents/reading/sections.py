"""Makes the sections of an outline, and picks those that an address asks for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from functions.documents.addresses import Address
from functions.documents.opc.package import Package
from functions.documents.paragraphs.story import SMARTART_COPY, Story
from functions.documents.reading.annotations import Annotations
from functions.documents.reading.story_lines import Line, StoryLines, addresses_of
from functions.documents.reading.wanted import Wanted
from functions.documents.stories import stories_of
from functions.documents.word.revisions.describing import address_of


class Section(NamedTuple):
    """A heading of an outline and the lines under it."""

    title: str
    lines: list[str]
    part: str
    """What to pass to `outline` for these lines."""

    @property
    def length(self) -> int:
        return sum(map(len, self.lines))


def story_sections(package: Package, wanted: Wanted | None = None) -> list[Section]:
    """Return a section for each slide and each other story with content, or for the wanted ones."""
    sections: list[Section] = []
    for story in _stories(package):
        if wanted is None or _is_wanted_whole(story, wanted):
            outline = StoryLines(story)
            lines = [each.text for each in (*outline.text(), *outline.others())]
            if lines or _is_slide(story) or (wanted and not sections):
                sections.append(Section(outline.title, lines, str(story.address)))
    return [*sections, *_definition_sections(package, wanted)]


def _definition_sections(package: Package, wanted: Wanted | None) -> list[Section]:
    """Return a section for the revisions in a document's styles, and for those in its lists."""
    lines: dict[str, list[str]] = defaultdict(list)
    parts = {story.part for story in package.view(stories_of)}
    for span, text in package.view(Annotations).elsewhere.items():
        address = address_of(span)
        if span.story.part not in parts and (wanted is None or wanted.includes(address)):
            lines[str(span.story.address)].append(f"[{address}] {text}")
    return [Section(title, own, title) for title, own in lines.items()]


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


def _is_wanted_whole(story: Story, wanted: Wanted) -> bool:
    """Return whether all of a story is wanted. For a series or an axis, all of its chart is."""
    is_graphic = story.address.has("chart", "SmartArt")
    return wanted.includes(story.address) or (is_graphic and wanted.is_within(story.address))


def _is_slide(story: Story) -> bool:
    return [step.noun for step in story.address.steps] == ["slide"]


def _addresses_in(story: Story) -> Iterator[Address]:
    for paragraph in story.paragraphs:
        yield from addresses_of(paragraph)
    yield from story.pictures.values()
    # These add the shapes and cells without a paragraph, and the prompts of a layout.
    yield from map(story.address_of, story.root.iter("{*}cNvPr", "{*}tc", "{*}p"))


def _from_first_to_last(lines: list[Line], wanted: Wanted) -> list[Line]:
    """Return the wanted lines with those between them, such as a table among paragraphs."""
    indexes = [index for index, line in enumerate(lines) if _shows(line, wanted)]
    return lines[indexes[0] : indexes[-1] + 1] if indexes else []


def _shows(line: Line, wanted: Wanted) -> bool:
    return any(map(wanted.includes, line.addresses))
