"""Works out the automatic numbers of paragraphs, such as "2.1" and "(iv)", as Word counts them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, tag_of, whole_number, word_attribute
from functions.documents.paragraphs.locating import is_fallback
from functions.documents.paragraphs.numerals import numeral
from functions.documents.paragraphs.paragraph import is_deleted, text_of
from functions.documents.paragraphs.table_grid import continues_merge
from functions.documents.word.reading.styles import (
    Styles,
    child,
    child_value,
    is_set,
    settings_key,
)

_LEVELS = 9
_LONGEST_PATTERN = 255
_CAN_STOP_A_COUNT = [
    f"{{*}}{name}" for name in ("del", "moveFrom", "cellDel", "vMerge", "sectPr", "Fallback")
]


class _Level(NamedTuple):
    start: int
    format: str
    pattern: str
    """Such as "%1.%2", in which %1 stands for the number of the first level."""
    restarts_within: int
    """It starts again after an item of any level before this one."""
    is_legal: bool
    style: str | None


@dataclass(frozen=True, eq=False)
class _List:
    """A `w:num`. All that have one `definition` count on together, unless they restart it."""

    definition: Element
    levels: dict[int, _Level]
    restarted: set[int]
    """The levels that start again the first time that this list uses them."""


@dataclass(frozen=True)
class Number:
    """The place of a paragraph in a list."""

    levels: dict[int, _Level]
    depth: int
    counts: dict[int, int]
    """Its count at its own level and at each one above."""
    series: tuple[Element, int]
    """What it shares with the other items of its list, until that starts again."""

    @cached_property
    def text(self) -> str:
        """What Word shows before the paragraph, such as "(a)", or "" for a bullet."""
        return self._written(self.depth)

    @property
    def is_counted(self) -> bool:
        """Whether it is a number or a letter, and no bullet."""
        return self.levels[self.depth].format != "bullet"

    def in_context(self, first: int = 0, *, words: bool = True, stops: bool = False) -> str:
        """Return it as a reference does, after the levels from `first` that it does not show.

        Without `words`, "Section 2(a)" is "2(a)". With `stops`, "2(a)" may be "2.(a)".
        """
        text, depth = "", self.depth
        while depth >= first:
            if depth in self.levels:
                part = self._written(depth, words)
                text = (bare(part) if text.startswith("(") and not stops else part) + text
                parts = _parts_of(self.levels[depth].pattern, words)
                depth = min([depth, *[each for each in parts if isinstance(each, int)]])
            depth -= 1
        return bare(text)

    def levels_shared_with(self, other: "Number") -> int:
        """Return how many of the levels above this number another item is under too."""
        if other.series != self.series:
            return 0
        differing = (x for x in range(self.depth) if self.counts.get(x) != other.counts.get(x))
        return next(differing, self.depth)

    def _written(self, depth: int, words: bool = True) -> str:
        own = self.levels[depth]

        if own.format == "bullet":
            return ""
        parts = _parts_of(own.pattern, words)
        return "".join(
            [x if isinstance(x, str) else self._numeral(x, depth) for x in parts]
        ).strip()

    def _numeral(self, index: int, depth: int) -> str:
        """Return the count at one level, as the number at `depth` writes it."""
        if index > depth or index not in self.levels:
            return ""
        format = self.levels[index].format
        is_made_decimal = self.levels[depth].is_legal and format not in ("decimalZero", "none")
        return numeral(self.counts[index], "decimal" if is_made_decimal else format)


class Numbering:
    """The lists that a document defines."""

    def __init__(self, package: Package) -> None:
        self._styles = package.view(Styles)
        roots = [package.xml(part) for part in package.related(package.main, "numbering")]
        self._definitions = _by_id(roots, "abstractNum", "abstractNumId")
        self._instances = _by_id(roots, "num", "numId")
        self._lists: dict[int, _List | None] = {}
        self._items: dict[object, tuple[_List, int] | None] = {}

    def numbers_in(self, story: Element) -> dict[Element, str]:
        """Return the text of each number that `items_in` gives. That of a bullet is ""."""
        return {paragraph: each.text for paragraph, each in self.items_in(story).items()}

    def items_in(self, story: Element) -> dict[Element, Number]:
        """Return the number of each numbered paragraph, once tracked changes are accepted."""
        numbers = {}
        counters: dict[bool, _Counter] = defaultdict(_Counter)
        in_text_boxes = {x for box in story.iter("{*}txbxContent") for x in box.iter("{*}p")}
        doubtful = {x for mark in story.iter(*_CAN_STOP_A_COUNT) for x in _paragraphs_near(mark)}
        for paragraph in story.iter("{*}p"):
            item = self._item(child(paragraph, "pPr"))
            if item and (paragraph not in doubtful or _is_counted(paragraph)):
                numbers[paragraph] = counters[paragraph in in_text_boxes].next(*item)
        return numbers

    def level_of(self, paragraph: Element) -> int | None:
        """Return the level from 0 at which a paragraph has a number or a bullet, if it has one."""
        item = self._item(child(paragraph, "pPr"))
        return item[1] if item else None

    def list_id_of(self, paragraph: Element) -> int:
        """Return the `numId` that a paragraph or its style gives, or else 0."""
        direct = child(paragraph, "pPr")
        styles = self._styles.chain("paragraph", child_value(direct, "pStyle"))
        properties = [direct, *(child(style, "pPr") for style in styles)]
        return _first_number([child(each, "numPr") for each in properties], "numId")

    def elements_of(self, id: int) -> tuple[Element, Element] | None:
        """Return a list's `num` and the `abstractNum` that has its levels, if it exists."""
        found = self._list(id)
        return (self._instances[id], found.definition) if found else None

    def _item(self, direct: Element | None) -> tuple[_List, int] | None:
        """Return the list and the level of a paragraph that has these properties."""
        key = settings_key(direct)
        if key not in self._items:
            styles = self._styles.chain("paragraph", child_value(direct, "pStyle"))
            self._items[key] = self._read_item(styles, child(direct, "numPr"))
        return self._items[key]

    def _read_item(self, styles: list[Element], own: Element | None) -> tuple[_List, int] | None:
        settings = [own, *(child(child(style, "pPr"), "numPr") for style in styles)]
        found = self._list(_first_number(settings, "numId"))
        if found is None:
            return None
        depth = _first_number(settings, "ilvl")
        if child(own, "ilvl") is None:
            linked = {level.style: index for index, level in found.levels.items() if level.style}
            ids = (word_attribute(style, "styleId") or "" for style in styles)
            inherited = next((linked[id] for id in ids if id in linked), 0)
            depth = depth or inherited
        return (found, depth) if depth in found.levels else None

    def _list(self, id: int) -> _List | None:
        if id not in self._lists:
            self._lists[id] = self._read_list(id) if id else None
        return self._lists[id]

    def _read_list(self, id: int) -> _List | None:
        definition = self._definition_of(id)
        if link := child_value(definition, "numStyleLink"):
            styles = self._styles.chain("numbering", link)
            settings = [child(child(style, "pPr"), "numPr") for style in styles]
            linked = self._definition_of(_first_number(settings, "numId"))
            definition = definition if linked is None else linked
        if definition is None:
            return None
        levels = {x: _level(each, x) for x, each in _by_id([definition], "lvl", "ilvl").items()}
        restarted = set()
        for depth, override in _by_id([self._instances[id]], "lvlOverride", "ilvl").items():
            if (replacement := child(override, "lvl")) is not None:
                levels[depth] = _level(replacement, depth)
            if (start := child_value(override, "startOverride")) and depth in levels:
                levels[depth] = levels[depth]._replace(start=whole_number(start, 1))
                restarted.add(depth)
        return _List(definition, {x: levels[x] for x in range(_LEVELS) if x in levels}, restarted)

    def _definition_of(self, id: int) -> Element | None:
        reference = child_value(self._instances.get(id), "abstractNumId")
        return self._definitions.get(whole_number(reference, -1))


class _Counter:
    """Counts the items of every list in one flow of text."""

    def __init__(self) -> None:
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        self._used: set[tuple[_List, int]] = set()
        self._restarts: Counter[Element] = Counter()

    def next(self, items: _List, depth: int) -> Number:
        """Count an item, and return its number."""
        counts = self._counts[items.definition]
        if depth in items.restarted and (items, depth) not in self._used:
            counts.pop(depth, None)
            self._restarts[items.definition] += depth == 0
        self._used.add((items, depth))
        for index, level in items.levels.items():
            if index < depth:
                counts.setdefault(index, level.start)
            elif index == depth:
                counts[index] = counts.get(index, level.start - 1) + 1
            elif depth < level.restarts_within:
                counts.pop(index, None)
        series = items.definition, self._restarts[items.definition]
        return Number(items.levels, depth, dict(counts), series)


def bare(number: str) -> str:
    """Return a number without the full stop or the colon after it, as a reference gives it."""
    return number.strip().rstrip(".:")


@lru_cache(maxsize=256)
def _parts_of(pattern: str, words: bool) -> list[str | int]:
    """Return a pattern's texts, with the index of a level in place of each "%1"."""
    parts = re.split("%([1-9])", pattern if words else re.sub(r"[^\W\d]|[\s§]", "", pattern))
    return [int(each) - 1 if at % 2 else each for at, each in enumerate(parts) if each]


def _level(element: Element, depth: int) -> _Level:
    formats = [word_attribute(each) or "" for each in element.iter("{*}numFmt")]
    return _Level(
        start=whole_number(child_value(element, "start"), 0),
        format=formats[-1] if formats else "decimal",  # A custom one is followed by a plain one.
        pattern=(child_value(element, "lvlText") or "")[:_LONGEST_PATTERN],
        restarts_within=whole_number(child_value(element, "lvlRestart"), depth),
        is_legal=is_set(child(element, "isLgl")),
        style=child_value(element, "pStyle"),
    )


def has_deleted_mark(paragraph: Element) -> bool:
    """Return whether a tracked change deletes the end of a paragraph, or moves it away."""
    mark = child(child(paragraph, "pPr"), "rPr")
    return child(mark, "del") is not None or child(mark, "moveFrom") is not None


def _paragraphs_near(mark: Element) -> Iterator[Element]:
    """Yield the paragraphs in a mark, or in the paragraph, cell or row that it belongs to."""
    holder = mark if tag_of(mark) == "Fallback" else ancestor_of(mark, "p", "tc", "tr")
    return iter(()) if holder is None else holder.iter("{*}p")


def _is_counted(paragraph: Element) -> bool:
    if has_deleted_mark(paragraph) or is_deleted(paragraph) or is_fallback(paragraph):
        return False
    if continues_merge(ancestor_of(paragraph, "tc"), "vMerge"):
        return False
    return paragraph.find("{*}pPr/{*}sectPr") is None or bool(text_of(paragraph))


def _by_id(parents: list[Element], name: str, attribute: str) -> dict[int, Element]:
    elements = (each for parent in parents for each in parent.iterchildren(f"{{*}}{name}"))
    return {whole_number(word_attribute(each, attribute), 0): each for each in elements}


def _first_number(settings: list[Element | None], name: str) -> int:
    values = (child_value(each, name) for each in settings)
    return whole_number(next(filter(None, values), None), 0)
