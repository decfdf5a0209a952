"""Says how an edit has shifted the addresses of a document's paragraphs."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from functions.documents.addresses import BODY, Address, Numbered
from functions.documents.editing.notes import Routine
from functions.documents.opc.archive import Snapshot
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, qualified
from functions.documents.paragraphs.story import Story
from ontology.errors import listing

_Position = tuple[Address, int]
"""What holds a paragraph, such as the body or a cell, and the paragraph's number there."""

_SHIFTED = "This also added or removed paragraphs of {}, so addresses have moved"


def notes_on_shifts(
    before: Snapshot, paragraphs: list[Element], package: Package, cause: str
) -> Iterator[str]:
    """Yield a note if any address has moved. `paragraphs` are all that the body had `before`."""
    old, new = _positions(Package(before)), _positions(package)
    numbers = defaultdict(list)
    for paragraph, was in zip(paragraphs, old.values(), strict=True):
        if was and (now := new.get(paragraph)):
            numbers[was[0], now[0]].append((was[1], now[1]))
    if shifts := [x for holders, pairs in numbers.items() for x in _ranges(*holders, pairs)]:
        yield Routine(f"{_SHIFTED.format(cause)}: {listing(shifts, separator='; ')}.")


def notes_on_tracked_shifts(before: Package, package: Package, cause: str) -> Iterator[str]:
    """Yield a note if a tracked edit has added paragraphs. Those that it deletes stay in place."""
    if (added := len(_positions(package)) - len(_positions(before))) > 0:
        yield Routine(f"{_SHIFTED.format(cause)}, by up to {added}. `outline` shows the new ones.")


def _positions(package: Package) -> dict[Element, _Position | None]:
    """Return the position of each paragraph. A copy for older programs has none."""
    story = Story(package, package.main, BODY)
    return {
        each: None if story.is_copy(each) else _position(story.address_of(each))
        for each in story.root.iter(qualified(story.root, "p"))
    }


def _position(address: Address) -> _Position:
    *outer, last = address.steps
    if isinstance(last, Numbered) and last.noun == "paragraph":
        return Address.of(*outer), last.number
    return address, 1


def _ranges(old: Address, new: Address, pairs: list[tuple[int, int]]) -> Iterator[str]:
    for shift, group in groupby(pairs, lambda pair: pair[1] - pair[0]):
        numbers = [was for was, _ in group]
        if shift:
            first, last = numbers[0], numbers[-1]
            was = old.inner(Numbered("paragraph", first, last))
            yield f"{was} is now {new.inner(Numbered('paragraph', first + shift, last + shift))}"
