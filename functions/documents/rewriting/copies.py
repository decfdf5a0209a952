"""Finds the paragraphs that repeat another for older programs, and must get the same edits."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element
from functions.documents.paragraphs.paragraph import Paragraph
from functions.documents.paragraphs.story import SMARTART_COPY, Story
from functions.documents.stories import stories_of

_Pair = tuple[Element, Paragraph]


def copies_of(package: Package) -> dict[Element, list[Paragraph]]:
    """Return the copies of each paragraph that has some. This is a `Package.view`."""
    copies: dict[Element, list[Paragraph]] = defaultdict(list)
    stories = package.view(stories_of)
    drawings = {each.part: each for each in stories if each.address.has(SMARTART_COPY)}
    for story in stories:
        pairs = [*_fallbacks(story)]
        for data, drawing in _diagrams(story) if drawings else ():
            if drawing in drawings:
                pairs += _drawn(Story(package, data, story.address), drawings[drawing])
        for original, copy in pairs:
            copies[original].append(copy)
    return dict(copies)


def _fallbacks(story: Story) -> Iterator[_Pair]:
    for fallback in story.root.iter("{*}Fallback"):
        choices = fallback.itersiblings("{*}Choice", preceding=True)
        originals = [each for choice in choices for each in _paragraphs_in(choice, story)]
        yield from _with_same_text(originals, _paragraphs_in(fallback, story))


def _diagrams(owner: Story) -> Iterator[tuple[str, str]]:
    """Yield the part with the data of each of a story's diagrams, and that with its drawing."""
    package = owner.package
    targets = {each.id: each.target for each in package.relationships(owner.part)}
    for data in package.related(owner.part, "diagramData"):
        for link in package.xml(data).iter("{*}dataModelExt"):
            yield data, targets.get(link.get("relId", ""), "")


def _drawn(data: Story, drawing: Story) -> Iterator[_Pair]:
    """Pair the paragraphs of each shape with those of the points that the shape presents."""
    points = {each.get("modelId"): each for each in data.root.iter("{*}pt")}
    presented: dict[str | None, list[Paragraph]] = defaultdict(list)
    links = data.root.iterfind("{*}cxnLst/{*}cxn[@type='presOf']")
    for link in sorted(links, key=lambda each: each.get("destOrd", "").zfill(10)):
        if (point := points.get(link.get("srcId"))) is not None:
            presented[link.get("destId")] += _paragraphs_in(point, data)
    for shape in drawing.root.iter("{*}sp"):
        yield from _with_same_text(presented[shape.get("modelId")], _paragraphs_in(shape, drawing))


def _with_same_text(originals: Iterable[Paragraph], copies: list[Paragraph]) -> Iterator[_Pair]:
    unpaired: dict[str, deque[Paragraph]] = defaultdict(deque)
    for each in copies:
        unpaired[each.text].append(each)
    for each in originals:
        if unpaired[each.text]:
            yield each.element, unpaired[each.text].popleft()


def _paragraphs_in(element: Element, story: Story) -> list[Paragraph]:
    return [Paragraph(each, story) for each in element.iter("{*}p")]
