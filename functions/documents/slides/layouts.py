"""Lists a deck's layouts with their placeholders, and describes them to an agent."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, is_true
from functions.documents.paragraphs.paragraph import text_of
from functions.documents.slides.deck import Layout, name_of
from functions.documents.slides.reading.shapes import Shape, placeholder_of, shapes_in
from ontology.errors import brief

FOOTERS = ("date", "footer", "slide number", "header")
"""The kinds of placeholder that are the same from slide to slide."""

_KINDS_BY_TYPE = {
    "title": "title",
    "ctrTitle": "title",
    "subTitle": "subtitle",
    "body": "body",
    "pic": "picture",
    "clipArt": "picture",
    "tbl": "table",
    "chart": "chart",
    "dgm": "SmartArt",
    "media": "media",
    "dt": "date",
    "ftr": "footer",
    "sldNum": "slide number",
    "hdr": "header",
}
_CM_IN_A_POINT = 2.54 / 72


@dataclass(frozen=True, eq=False)
class Placeholder:
    """A place for content on a layout."""

    name: str
    """The shape's name. If another placeholder has that too, a number such as " #2" follows."""
    kind: str
    shape: Shape
    link: dict[str, str]
    """The attributes of the `p:ph` by which a slide's shape inherits from it."""

    @property
    def prompt(self) -> str:
        """What the layout's author asks to be put here, or "" if it has PowerPoint's own prompt."""
        own = self.shape.element.find("*/*/{*}ph[@hasCustomPrompt]")
        if own is None or not is_true(own.get("hasCustomPrompt")):
            return ""
        return next(map(text_of, self.shape.element.iter("{*}p")), "")

    def described(self, *, with_place: bool) -> str:
        """Return its kind and name, as in "title 'Title 1'", and what tells it from others."""
        details = [f"prompt {brief(self.prompt)}"] if self.prompt else []
        if with_place and (box := self.shape.box):
            left, top, width, height = (f"{each * _CM_IN_A_POINT:.1f}" for each in box)
            details.append(f"left {left}, top {top}, {width} x {height} cm")
        return f"{self.kind} {self.name!r}" + (f" ({'; '.join(details)})" if details else "")


@dataclass(frozen=True, eq=False)
class SlideLayout:
    """One of a deck's layouts."""

    package: Package
    part: str
    master: str
    address: Layout

    @cached_property
    def name(self) -> str:
        return name_of(self.package, self.part)

    @cached_property
    def placeholders(self) -> list[Placeholder]:
        """All of them, from back to front, with the footers."""
        shapes = shapes_in(self.package.xml(self.part), [self.package.xml(self.master)])
        markers = {x: own for x in shapes if (own := placeholder_of(x.element)) is not None}
        uses, found = Counter(folded(each.name) for each in markers), []
        seen: Counter[str] = Counter()
        for shape, own in markers.items():
            seen[key := folded(shape.name)] += 1
            name = f"{shape.name} #{seen[key]}" if uses[key] > 1 else shape.name
            link = {x: value for x, value in own.items() if x != "hasCustomPrompt"}
            found.append(Placeholder(name, kind_of(shape.element) or "", shape, link))
        return found

    @property
    def for_content(self) -> list[Placeholder]:
        """The placeholders other than the footers."""
        return [each for each in self.placeholders if each.kind not in FOOTERS]

    def first(self, kind: str | None) -> Placeholder | None:
        """Return the first placeholder of a kind, if there is one."""
        return next((each for each in self.placeholders if each.kind == kind), None)

    def described(self) -> str:
        """Return its placeholders in words. Those that share a kind are given with their places."""
        kinds = Counter(each.kind.replace("body", "content") for each in self.for_content)
        has_repeats = max(kinds.values(), default=0) > 1
        described = (
            each.described(with_place=has_repeats and each.kind != "title")
            for each in self.for_content
        )
        return ", ".join(described) or "no placeholders"

    def __str__(self) -> str:
        return f"[{self.address}] {self.name!r}: {self.described()}"


def layouts_of(package: Package) -> list[SlideLayout]:
    """Return the layouts of all of a deck's masters."""
    return [
        SlideLayout(package, part, master, Layout(number, position))
        for number, master in enumerate(package.related(package.main, "slideMaster"), 1)
        for position, part in enumerate(package.related(master, "slideLayout"), 1)
    ]


def kind_of(shape: Element) -> str | None:
    """Return a placeholder's kind, such as "title" or "content", or None for any other shape."""
    own = placeholder_of(shape)
    return None if own is None else _KINDS_BY_TYPE.get(own.get("type", ""), "content")


def folded(name: str) -> str:
    """Return a name in a form in which case and spacing make no difference."""
    return " ".join(name.casefold().split())
