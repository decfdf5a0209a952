"""Gives one id to the three versions of a note, a comment, a bookmark, a style or a list.

Word renumbers these when it saves, and two sides may give one id to different things. So the base
and the source are given the target's ids first, and equal ids then mean the same thing.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from functions.documents.compare.alignment import Key, align, text_similarity
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, qualified

_STORIES = ("header", "footer", "footnotes", "endnotes", "comments")
_ALIKE = 0.5

Ids = dict[str, str]
"""The new id for each old one."""


@dataclass(frozen=True, eq=False)
class Entry:
    """One version of something that has an id."""

    id: str
    keys: tuple[Hashable, ...]
    """What its other versions may share, strictest first. Two new ones are one by the first."""
    text: str = ""
    """What pairs it, by being much the same, if no key does."""


def numbers() -> Iterator[str]:
    return map(str, count(1))


def hexadecimals() -> Iterator[str]:
    return (f"{each:08X}" for each in count(0x10000000))


class IdSpace:
    """Ids that must differ from each other. `candidates` gives those to try for a new one."""

    def __init__(
        self, taken: Iterable[str], candidates: Callable[[], Iterator[str]] = numbers
    ) -> None:
        self._taken = set(taken)
        self._candidates = candidates()

    def take(self, preferred: str | None = None) -> str:
        """Return an id that was free, which is the preferred one if possible."""
        id = preferred
        while id is None or id in self._taken:
            id = next(self._candidates)
        self._taken.add(id)
        return id

    def share(
        self, base: Sequence[Entry], source: Sequence[Entry], target: Sequence[Entry]
    ) -> tuple[Ids, Ids]:
        """Return the ids to give the base's entries and the source's."""
        self._taken |= {each.id for each in target}
        in_target, in_source = _pairs(base, target), _pairs(base, source)
        base_ids = {x.id: in_target[x].id if x in in_target else self.take(x.id) for x in base}
        source_ids = {new.id: base_ids[old.id] for old, new in in_source.items()}
        known = set(in_target.values())
        added = {each.keys[0]: each.id for each in target if each not in known}
        for each in source:
            if each.id not in source_ids:
                source_ids[each.id] = added.pop(each.keys[0], "") or self.take(each.id)
        return base_ids, source_ids


def _pairs(old: Sequence[Entry], new: Sequence[Entry]) -> dict[Entry, Entry]:
    def key(number: int) -> Key[Entry]:
        return lambda entry: entry.keys[number]

    def similarity(one: Entry, other: Entry) -> float:
        score = text_similarity(one.text, other.text) if one.text else 0
        return score if score >= _ALIKE else 0

    keys = [key(number) for number in range(len(old[0].keys) if old else 0)]
    return {was: now for was, now, _ in align(old, new, keys, similarity) if was and now}


def story_parts(package: Package) -> list[str]:
    """Return the parts that have Word's paragraphs."""
    return [package.main, *package.related(package.main, *_STORIES)]


def elements_in(package: Package, parts: Iterable[str], tags: Iterable[str]) -> Iterator[Element]:
    """Yield the elements of some parts that have one of these names, in any namespace."""
    wanted = [f"{{*}}{each}" for each in tags]
    return (element for part in parts for element in package.xml(part).iter(wanted))


def translate(
    package: Package, parts: Iterable[str], tags: Iterable[str], name: str, ids: Mapping[str, str]
) -> None:
    """Give the elements with these tags the new ids, in the attribute `name`."""
    if not (ids := {old: new for old, new in ids.items() if old != new}):
        return
    for part in parts:
        for element in elements_in(package, [part], tags):
            attribute = qualified(element, name)
            if (id := element.get(attribute)) in ids:
                package.changed(part)
                element.set(attribute, ids[id])
