"""What a story looks like to a reader, beyond its characters. Each format refines this."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from functions.documents.opc.xml import Element, ancestor_of, parent_of
from functions.documents.paragraphs.paragraph import Piece, pieces_of, text_of
from functions.documents.paragraphs.story import Story
from functions.documents.paragraphs.visibility import ConcealedObject, Reason

Script = Literal["sup", "sub"]


class Look(NamedTuple):
    """What a run's format changes in how its text is read."""

    concealment: Reason | None = None
    script: Script | None = None


PLAIN = Look()


class Stretch(NamedTuple):
    """Consecutive characters of a paragraph that have one look."""

    text: str
    look: Look


class StoryReader:
    """Reads a story that has no styles, numbering or layout of its own, such as a chart."""

    def __init__(self, story: Story) -> None:
        self.story = story

    @property
    def sources(self) -> list[str]:
        """The parts that decide how the story looks."""
        return [self.story.part]

    def stretches(self, paragraph: Element) -> list[Stretch]:
        """Return a paragraph's text, split wherever its look changes."""
        pieces = [each for each in pieces_of(paragraph) if each.text]
        groups: list[tuple[list[str], Look]] = []
        for piece, look in zip(pieces, self.looks(paragraph, pieces), strict=True):
            # Spaces and notation show nothing by themselves, so they do not end what is concealed.
            if groups and (look == groups[-1][1] or _continues(piece, groups[-1][1])):
                groups[-1][0].append(piece.text)
            else:
                groups.append(([piece.text], look))
        return [Stretch("".join(texts), look) for texts, look in groups]

    def looks(self, paragraph: Element, pieces: list[Piece]) -> Iterable[Look]:
        """Return the look of each of these pieces of a paragraph."""
        return [Look(script=script_in(run_properties(each.node))) for each in pieces]

    def number_of(self, paragraph: Element) -> str:
        """Return the automatic number before a paragraph, such as "2.1", or "" if it has none."""
        return ""

    def heading_level(self, paragraph: Element) -> int | None:
        """Return a heading's level from 1, or None if the paragraph is no heading."""
        return None

    def concealed_objects(self) -> Iterable[ConcealedObject]:
        """Return the slides, shapes and pictures in the story that a reader does not see."""
        return ()


def run_properties(node: Element) -> Element | None:
    """Return the properties of the run that holds a piece. In an equation, they come second."""
    found = [each for each in parent_of(node)[:2] if str(each.tag).endswith("}rPr")]
    return found[-1] if found else None


def script_in(properties: Element | None) -> Script | None:
    """Return whether a DrawingML run is raised or lowered."""
    baseline = "" if properties is None else properties.get("baseline", "")
    if not baseline.strip("-0.%"):
        return None
    return "sub" if baseline.startswith("-") else "sup"


def text_within(element: Element) -> str:
    """Return the text of all the paragraphs in a shape or a slide, on one line."""
    shown = (each for each in element.iter("{*}p") if ancestor_of(each, "Fallback") is None)
    return " ".join(filter(None, map(text_of, shown)))


def _continues(piece: Piece, look: Look) -> bool:
    return look.concealment is not None and (piece.text.isspace() or piece.role == "notation")
