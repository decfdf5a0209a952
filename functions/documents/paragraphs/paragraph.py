"""Every paragraph of a file, wherever it lives, with an address that a person can follow."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from functions.documents.opc.package import Element, Package, tag_of
from functions.documents.workbook.book import Book

_PARAGRAPHS = ("{*}p", "{*}text")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PIECES = ["{*}t", *(f"{{*}}{name}" for name in _CHARACTERS)]
_NOT_ITS_TEXT = {"p", "pPr", "del", "moveFrom", "rPh"}
_INNER_PARTS = {
    "header": "header",
    "footer": "footer",
    "footnotes": "footnotes",
    "endnotes": "endnotes",
    "comments": "comments",
    "threadedComment": "comments",
    "notesSlide": "notes",
    "drawing": "drawing",
    "chart": "chart",
    "chartEx": "chart",
    "chartUserShapes": "chart",
    "diagramData": "SmartArt",
    "diagramDrawing": "SmartArt copy",
}


@dataclass(frozen=True)
class Passage:
    element: Element
    part: str
    address: str
    is_copy: bool = False
    """Office keeps some text twice, for older programs. Both are changed, and one is shown."""

    @cached_property
    def pieces(self) -> list[tuple[Element, str]]:
        return pieces_of(self.element)

    @cached_property
    def text(self) -> str:
        return "".join(text for _, text in self.pieces)


def pieces_of(paragraph: Element) -> list[tuple[Element, str]]:
    """Its own text nodes, tabs and breaks: not a text box's inside it, nor what is deleted."""
    if len(paragraph) == 0:
        return [(paragraph, paragraph.text)] if paragraph.text else []
    pieces = []
    for node in paragraph.iter(*_PIECES):
        parent = node.getparent()
        while parent is not paragraph and tag_of(parent) not in _NOT_ITS_TEXT:
            parent = parent.getparent()
        if parent is paragraph:
            pieces.append((node, _CHARACTERS.get(tag_of(node)) or node.text or ""))
    return pieces


def passages(package: Package) -> Iterator[Passage]:
    """All but the cells of a workbook."""
    for part, label in labelled_parts(package).items():
        yield from passages_in(package, part, label)


def labelled_parts(package: Package) -> dict[str, str]:
    labels: dict[str, str] = {}
    for part, label in _outer_parts(package):
        if package.kind != "workbook":
            labels[part] = label
        _add_inner_parts(package, part, label, labels)
    return labels


def slides_of(package: Package) -> list[str]:
    listed = slide_entries(package.xml(package.main))
    return [part for each in listed if (part := package.target_of(package.main, each))]


def slide_entries(presentation: Element) -> list[Element]:
    return list(presentation.iterfind("{*}sldIdLst/{*}sldId"))


def passages_in(package: Package, part: str, label: str) -> Iterator[Passage]:
    root, places = package.xml(part), _Places()
    spare = {p for each in root.iter("{*}Fallback") for p in each.iter(*_PARAGRAPHS)}
    for paragraph in root.iter(*_PARAGRAPHS):
        if not (label.startswith(("layout", "master")) and _is_prompt(paragraph)):
            address = ", ".join(filter(None, [label, *places.of(paragraph, paragraph in spare)]))
            yield Passage(paragraph, part, address, paragraph in spare or "SmartArt copy" in label)


def _outer_parts(package: Package) -> Iterator[tuple[str, str]]:
    if package.kind == "workbook":
        yield from ((part, name) for name, part in Book(package).parts.items())
    elif package.kind == "document":
        yield package.main, ""
    else:
        yield from ((part, f"slide {n}") for n, part in enumerate(slides_of(package), 1))
        for number, master in enumerate(package.related(package.main, "slideMaster"), 1):
            yield master, f"master {number}"
            layouts = enumerate(package.related(master, "slideLayout"), 1)
            yield from ((part, f"layout {number}.{n}") for n, part in layouts)


def _add_inner_parts(package: Package, owner: str, label: str, labels: dict[str, str]) -> None:
    seen: Counter[str] = Counter()
    for each in sorted(package.relations(owner), key=lambda relation: relation.target):
        if (noun := _INNER_PARTS.get(each.type)) and each.target in package:
            seen[noun] += 1
            if each.target not in labels:
                own = noun if seen[noun] == 1 else f"{noun} {seen[noun]}"
                labels[each.target] = f"{label}, {own}" if label else own
                _add_inner_parts(package, each.target, labels[each.target], labels)


def _is_prompt(paragraph: Element) -> bool:
    """Such as "Click to add title", which no slide shows."""
    shape = next(paragraph.iterancestors("{*}sp"), None)
    placeholder = None if shape is None else shape.find("*/*/{*}ph")
    return placeholder is not None and placeholder.get("type") != "ftr"


class _Places:
    """Numbers things as they are met, since counting siblings each time would be quadratic."""

    def __init__(self) -> None:
        self._numbers: dict[Element, int] = {}
        self._counts: Counter[object] = Counter()

    def of(self, paragraph: Element, is_copy: bool) -> list[str]:
        steps: list[str] = []
        holder = None
        for ancestor in reversed(list(paragraph.iterancestors())):
            if step := self._step(ancestor, holder):
                steps.append(step)
                holder = ancestor
        number = self._number(paragraph, (holder, is_copy))
        return steps if holder is not None and number == 1 else [*steps, f"paragraph {number}"]

    def _step(self, element: Element, holder: Element) -> str | None:
        match tag_of(element):
            case "sp" | "grpSp" | "graphicFrame" | "cxnSp":
                named = element.find("*/{*}cNvPr")
                return None if named is None else f"shape {named.get('name')!r}"
            case "tbl":
                return f"table {self._number(element, holder)}"
            case "tr":
                return f"row {self._number(element, holder)}"
            case "tc":
                return f"cell {self._number(element, holder)}"
            case "txbxContent":
                is_copy = next(element.iterancestors("{*}Fallback"), None) is not None
                return f"text box {self._number(element, is_copy)}"
            case "comment" | "threadedComment" | "footnote" | "endnote" | "cm" as name:
                return element.get("ref") or f"{name} {self._number(element, holder)}"
        return None

    def _number(self, element: Element, among: object) -> int:
        if element not in self._numbers:
            self._counts[among, element.tag] += 1
            self._numbers[element] = self._counts[among, element.tag]
        return self._numbers[element]
