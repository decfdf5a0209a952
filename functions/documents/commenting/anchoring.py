"""Finds the words of a Word document that a new comment or footnote is about, and marks them."""

from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple

from functions.documents.errors import CannotEdit, NoMatch
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, parent_of, qualified, tag_of
from functions.documents.paragraphs.editor import listed_places
from functions.documents.paragraphs.markup import markup_of
from functions.documents.paragraphs.paragraph import text_of
from functions.documents.paragraphs.runs import Runs, Span, is_properties, split_before
from functions.documents.paragraphs.story import Story
from functions.documents.places import Place
from functions.documents.reading.patterns import pattern_for
from functions.documents.reading.searching import nearest
from functions.documents.word.editing.revisions import annotation_ids
from ontology.errors import InvalidValue, brief

# Word allows no comment inside these, so its range takes in the whole of one.
_PLAIN_CONTROLS = ("text", "date", "dropDownList", "comboBox", "checkbox", "picture")


class Position(NamedTuple):
    paragraph: Element
    offset: int | None = None
    """How many of its characters come before, or None for its very beginning or end."""


class Extent(NamedTuple):
    """What a comment or a footnote is about."""

    story: Story
    start: Position
    end: Position

    def mark(self, start: Element, end: Element) -> None:
        """Put two elements round it, and split runs where it starts or ends inside one."""
        self.mark_end(end)
        paragraph, offset = self.start
        if offset is None:
            paragraph.insert(len(paragraph.findall("{*}pPr")), start)
        else:
            first = Runs(paragraph).spans(offset, offset + 1)[0]
            _run_starting_with(self.story.package, first).addprevious(start)

    def mark_end(self, end: Element) -> None:
        """Put an element after it, and split the run that it ends inside, if any."""
        package = self.story.package
        package.changed(self.story.part)
        paragraph, offset = self.end
        if offset is None:
            paragraph.append(end)
        else:
            last = Runs(paragraph).spans(offset - 1, offset)[0]
            _run_ending_with(package, last).addnext(end)


def extents_in(places: list[Place], words: str | None, address: str) -> list[Extent]:
    """Return some words at some places, or all their paragraphs, and the same in any copy."""
    story = places[0].story
    if story.address.has("header", "footer", "chart", "SmartArt"):
        raise CannotEdit(
            f"Word has no comments in a header, a footer, a chart or SmartArt, such as {address}. "
            "Comment on a paragraph of the body, and say what the comment is about."
        )
    paragraphs: dict[bool, list[Element]] = defaultdict(list)
    for place in places:
        paragraphs[place.is_copy] += _paragraphs_in(place.element)
    if not paragraphs[False]:
        raise InvalidValue(f"There is no paragraph in {address}. Give one that is nearby.")
    groups = [each for each in paragraphs.values() if each]
    if words is None:
        return [Extent(story, Position(each[0]), Position(each[-1])) for each in groups]
    return [_extent_of(words, story, each, address) for each in groups]


def _paragraphs_in(element: Element) -> list[Element]:
    """Return an element's paragraphs, without those of text boxes, which are elsewhere."""
    in_boxes = set(element.iterfind(".//{*}txbxContent//{*}p"))
    return [each for each in element.iter(qualified(element, "p")) if each not in in_boxes]


def _extent_of(words: str, story: Story, paragraphs: list[Element], address: str) -> Extent:
    texts = [text_of(each) for each in paragraphs]
    starts = [0, *accumulate(len(each) + 1 for each in texts)]

    def position(offset: int) -> Position:
        index = bisect_right(starts, offset) - 1
        return Position(paragraphs[index], offset - starts[index])

    matches = list(pattern_for(words).finditer("\n".join(texts)))
    if not matches:
        addresses = (str(story.address_of(each)) for each in paragraphs)
        hint = nearest(words, zip(addresses, texts, strict=True))
        raise NoMatch(f"There is no {brief(words)} in {address}. {hint}")
    if len(matches) > 1:
        places = [str(story.address_of(position(each.start()).paragraph)) for each in matches]
        raise InvalidValue(
            f"{brief(words)} occurs {len(matches):,} times, at {listed_places(places)}. Pass more "
            "of the words as `on`, or a narrower address."
        )
    return Extent(story, position(matches[0].start()), position(matches[0].end()))


def _run_ending_with(package: Package, character: Span) -> Element:
    if (whole := _indivisible_around(character.node)) is not None:
        return whole
    _split_text(character, character.end)
    if (following := character.node.getnext()) is not None:
        _split_run(package, following)
    return parent_of(character.node)


def _run_starting_with(package: Package, character: Span) -> Element:
    if (whole := _indivisible_around(character.node)) is not None:
        return whole
    node = _split_text(character, character.start)
    if (previous := node.getprevious()) is not None and not is_properties(previous):
        _split_run(package, node)
    return parent_of(node)


def _split_text(character: Span, offset: int) -> Element:
    """Move the text from an offset on into a node of its own, and return the node that has it."""
    node, text = character.node, character.node.text or ""
    if character.role == "character" or not 0 < offset < len(text):
        return node
    node.addnext(rest := node.makeelement(node.tag))
    markup_of(node).write(rest, text[offset:])
    markup_of(node).write(node, text[:offset])
    return rest


def _split_run(package: Package, child: Element) -> None:
    for record in split_before(child).iterfind("{*}rPr/{*}rPrChange"):
        record.set(qualified(record, "id"), str(next(package.view(annotation_ids))))


def _indivisible_around(node: Element) -> Element | None:
    """Return the outermost equation, plain control or ruby that holds a node in its paragraph."""
    found = None
    for each in node.iterancestors():
        settings = map(tag_of, each.iterfind("{*}sdtPr/*"))
        if tag_of(each) == "p":
            break
        if tag_of(each) in ("oMath", "oMathPara") or any(x in _PLAIN_CONTROLS for x in settings):
            found = each
        elif tag_of(each) == "ruby":
            found = parent_of(each)
    return found
