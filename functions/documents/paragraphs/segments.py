"""Reads a paragraph as a tree: text in one format, inside links, fields and content controls."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from functions.documents.opc.xml import Element, tag_of
from functions.documents.paragraphs.inline import closers_in, is_object, result_of_field
from functions.documents.paragraphs.paragraph import pieces_in
from functions.documents.paragraphs.runs import Format, format_of

_EMPHASIS = {
    *("b", "i", "u", "strike", "caps", "cap", "smallCaps", "highlight", "vanish", "rStyle"),
    *("vertAlign", "baseline", "hlinkClick"),
}
_OFF = {"0", "false", "none", "noStrike", "baseline"}
_SEEN_IN_A_SPACE = {"u", "strike", "highlight", "hlinkClick"}
_ENDS_WITH_ITS_TEXT = {"vertAlign", "baseline", "hlinkClick", "vanish", "rStyle"}


class Kind(StrEnum):
    """What a group is, as a message calls it."""

    PARAGRAPH = "paragraph"
    LINK = "link"
    FIELD = "field"
    CONTROL = "content control or form field"
    EQUATION = "equation"
    RANGE = "bookmark or comment"
    WRAPPER = "tracked insertion or tag"
    OBJECT = "footnote, picture or the like"


_HOLDERS = {"hyperlink": Kind.LINK, "fldSimple": Kind.FIELD, "sdt": Kind.CONTROL}
_INDIVISIBLE = {
    "fld": Kind.FIELD,
    **dict.fromkeys(("oMath", "oMathPara", "m", "AlternateContent"), Kind.EQUATION),
}


@dataclass(eq=False)
class Segment:
    """Neighbouring runs in one format, with any anchors and deleted runs among them."""

    elements: list[Element] = field(default_factory=list)
    text: str = ""
    format: Format = ()
    model: Element | None = None
    """A text node that has the format, for new runs to copy."""
    is_usual: bool = True
    """Whether it has the usual format of its group. Such a segment gets no mark."""

    def extend(self, following: Segment) -> None:
        self.elements += following.elements
        self.text += following.text

    @property
    def can_grow(self) -> bool:
        """Whether it has a format of its own that words added at its edge may take."""
        return not self.is_usual and _ENDS_WITH_ITS_TEXT.isdisjoint(_emphasis_in(self.format))


@dataclass(eq=False)
class Group:
    """A link, a field or the like, from its `first` element to its `last`, which are siblings."""

    kind: Kind
    first: Element
    last: Element
    children: list[Segment | Group]
    """Usual segments, which may be empty, alternate with all else. An object has none."""

    @property
    def elements(self) -> list[Element]:
        elements, following = [self.first], self.first.itersiblings()
        while elements[-1] is not self.last:
            elements.append(next(following))
        return elements

    @property
    def text(self) -> str:
        return "".join(each.text for each in self.children)

    @property
    def usual(self) -> Segment:
        """A segment in the format of its text that has no mark."""
        return next(each for each in self.children if isinstance(each, Segment))

    @property
    def is_indivisible(self) -> bool:
        """Whether it can hold nothing but its own text."""
        return tag_of(self.first) in _INDIVISIBLE

    def descendants(self, depth: int = 0) -> Iterator[tuple[Segment | Group, int]]:
        """Yield all that is inside it in reading order, each with how many groups are between."""
        for each in self.children:
            yield each, depth
            if isinstance(each, Group):
                yield from each.descendants(depth + 1)


_Item = Segment | Group | Element
"""An element is one with nothing to read or see, such as a bookmark's start."""


def structure_of(paragraph: Element) -> Group:
    """Return the tree of a paragraph or a cell's string, in which no run is `mixed`."""
    if len(paragraph) == 0 and paragraph.text and tag_of(paragraph) == "text":
        return Group(Kind.PARAGRAPH, paragraph, paragraph, [Segment([paragraph], paragraph.text)])
    return Group(Kind.PARAGRAPH, paragraph, paragraph, _children(list(paragraph)))


def _children(elements: Sequence[Element]) -> list[Segment | Group]:
    """Return what some siblings hold. Anchors at either end are left out, and so stay there."""
    items = list(_items(elements))
    seen = [index for index, each in enumerate(items) if isinstance(each, Segment | Group)]
    items = items[seen[0] : seen[-1] + 1] if seen else []
    match items:
        case [Group(Kind.CONTROL | Kind.RANGE | Kind.WRAPPER) as only]:
            return only.children  # It holds all the text, whatever that becomes, so needs no mark.
    return _merged(items)


def _items(elements: Sequence[Element]) -> Iterator[_Item]:
    closers, index = closers_in(elements), 0
    while index < len(elements):
        last = closers.get(index)
        if last is not None and (group := _enclosed(elements[index : last + 1])):
            yield group
            index = last + 1
        else:
            yield _item(elements[index])
            index += 1


def _enclosed(elements: Sequence[Element]) -> Group | None:
    """Return the field or the range that these siblings are. A range needs text to count."""
    first, last = elements[0], elements[-1]
    if tag_of(first).endswith("Start"):
        group = Group(Kind.RANGE, first, last, _children(elements[1:-1]))
        return group if group.text else None
    kind = Kind.FIELD if first.find(".//{*}ffData") is None else Kind.CONTROL
    group = Group(kind, first, last, _children(result_of_field(elements)))
    return group if group.text else Group(Kind.OBJECT, first, last, [])


def _item(element: Element) -> _Item:
    name, pieces = tag_of(element), pieces_in([element])
    if not (text := "".join(each.text for each in pieces)):
        return Group(Kind.OBJECT, element, element, []) if is_object(element) else element
    model = next((each.node for each in pieces if each.role != "notation"), None)
    if name in _INDIVISIBLE or model is None:
        kind = _INDIVISIBLE.get(name, Kind.EQUATION)
        return Group(kind, element, element, [Segment([element], text)])
    if name in ("r", "t", "br"):
        return Segment([element], text, format_of(model), model)
    children = _children(element.findall("{*}sdtContent/*") if name == "sdt" else list(element))
    if name not in _HOLDERS and len(children) == 1 and isinstance(only := children[0], Segment):
        return Segment([element], text, only.format, only.model)
    return Group(_HOLDERS.get(name, Kind.WRAPPER), element, element, children)


def _merged(items: list[_Item]) -> list[Segment | Group]:
    """Join the runs that look alike, and put a usual segment between any two other things."""
    usual = _usual([each for each in items if isinstance(each, Segment)])
    children: list[Segment | Group] = [last := replace(usual, elements=[], text="")]
    between = Segment()  # Anchors and spaces, which go with the text if it goes on alike.
    for item in (*items, None):
        if isinstance(item, Element):
            between.elements.append(item)
        elif isinstance(item, Segment) and _looks_blank(item):
            between.extend(item)
        else:
            goes_on = isinstance(item, Segment) and item.format == last.format
            if not goes_on and not last.is_usual:
                children.append(last := replace(usual, elements=[], text=""))
            last.extend(between)
            between = Segment()
            if isinstance(item, Group):
                children += [item, last := replace(usual, elements=[], text="")]
            elif item and item.format == last.format:
                last.extend(item)
            elif item:
                children.append(last := replace(item, is_usual=False))
    return children


def _usual(segments: list[Segment]) -> Segment:
    """Return a segment in the format with the least emphasis or, of several, the most text."""
    lengths: Counter[Format] = Counter()
    for each in (worded := [each for each in segments if each.text.strip()]):
        lengths[each.format] += len(each.text)
    rank = {format: (len(_emphasis_in(format)), -length) for format, length in lengths.items()}
    return min(worded, key=lambda each: rank[each.format], default=Segment())


def _looks_blank(segment: Segment) -> bool:
    return segment.text.isspace() and _SEEN_IN_A_SPACE.isdisjoint(_emphasis_in(segment.format))


def _emphasis_in(format: Format) -> set[str]:
    """Return the kinds of emphasis that are on. Word has elements for them, a slide attributes."""
    found = set()
    for tag, attributes in format:
        if tag == "rPr":
            found |= {name for name, value in attributes if value not in _OFF}
        elif not any(name.endswith("val") and value in _OFF for name, value in attributes):
            found.add(tag)
    return found & _EMPHASIS
