"""Finds what a redline does not track, by rejecting and accepting it and comparing the results."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from functions.documents.addresses import Address, Numbered
from functions.documents.compare.changes import Difference
from functions.documents.editing.copying import relationships_in_use
from functions.documents.editing.notes import Routine
from functions.documents.opc.archive import Snapshot
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, remove, tag_of, word_attribute
from functions.documents.stories import stories_of
from functions.documents.word.comparing.documents import compare_documents
from functions.documents.word.redlining.excerpts import drop_common_paragraphs
from functions.documents.word.revisions.marks import marked_stories
from functions.documents.word.revisions.settling import settle
from ontology.errors import listing

# Word keeps these up to date for itself, so nobody needs a warning about them.
_HOUSEKEEPING = ("fonts", "web settings", "older styles")
_NEEDED_BY_DELETED_TEXT = ("styles", "numbering", "footnotes", "endnotes")
_IN_THE_TEXT = ("paragraph", "table", "text box", "footnote", "endnote")
_LONGEST_DETAIL = 100


def untracked_notes(
    before: Snapshot, after: Snapshot, redline: Snapshot, *, with_text: bool
) -> Iterator[str]:
    """Yield a note for each area of the file in which a redline falls short.

    Without `with_text`, the stories are known to be right, and only the other parts are compared.
    """
    old, new, rejected = map(Package, (before, after, redline))
    if with_text:
        addresses = _addresses_in(rejected)
        drop_common_paragraphs(old, new, rejected)
        kept = [addresses[each] for each in _addresses_in(rejected)]
        accepted = rejected.copy()
        untracked = _once_settled(old, rejected, kept, accept=False)
        left = _once_settled(new, accepted, kept, accept=True)
    else:
        old, new, rest = map(_without_text, (old, new, rejected))
        untracked, left = _differences(old, rest), _differences(new, rest)
    for area, changes in _by_area(untracked).items():
        note = f"Word cannot track this, so rejecting will not undo it: {_listed(changes)}."
        yield Routine(note) if area in _HOUSEKEEPING else note
    for area, changes in _by_area(left).items():
        note = f"Once accepted, this will differ from the edited version: {_listed(changes)}."
        yield Routine(note) if area in _NEEDED_BY_DELETED_TEXT else note


def _once_settled(
    version: Package, excerpt: Package, addresses: list[Address], *, accept: bool
) -> list[Difference]:
    """Return how an excerpt of the redline settles otherwise than a version.

    `addresses` are those that the whole redline has for what is in the excerpt.
    """
    in_redline = dict(zip(_addresses_in(excerpt), addresses, strict=True))
    for package in (version, excerpt):
        settle(package, marked_stories(package), accept=accept)
        package.snapshot()
        package.forget_views()
    moved = {now: in_redline[x] for x, now in _addresses_in(excerpt).items() if x in in_redline}
    changes = _differences(version, excerpt)
    return [replace(each, location=_relocated(each.location, moved)) for each in changes]


def _addresses_in(package: Package) -> dict[Element, Address]:
    return {
        x: address for story in stories_of(package) for x, address in story.addressed_elements()
    }


def _relocated(address: Address, moved: Mapping[Address, Address]) -> Address:
    """Return an address with its longest known beginning replaced. A range becomes its start."""
    steps = tuple(replace(x, last=None) if isinstance(x, Numbered) else x for x in address.steps)
    for length in range(len(steps), 0, -1):
        if outer := moved.get(Address(steps[:length])):
            return outer.inner(*address.steps[length:])
    return address


def _differences(wanted: Package, found: Package) -> list[Difference]:
    return compare_documents(wanted, found, lambda old, new: None).report.changes()


def _without_text(package: Package) -> Package:
    for part in (package.main, *package.related(package.main, "footnotes", "endnotes")):
        used = relationships_in_use(package, part)
        for each in list(package.changed(part)):
            if tag_of(each) == "body":
                each.clear()
            elif part != package.main and word_attribute(each, "type") in (None, "normal"):
                remove(each)
        if used:
            package.unrelate(part, used)
    package.snapshot()
    return package


def _by_area(changes: list[Difference]) -> dict[str, list[Difference]]:
    areas = defaultdict(list)
    for each in changes:
        steps = each.location.steps
        is_text = not steps or each.location.has(*_IN_THE_TEXT)
        areas["text" if is_text else steps[0].noun].append(each)
    return areas


def _listed(changes: list[Difference]) -> str:
    lines = [each.shortened(_LONGEST_DETAIL).in_full() for each in changes]
    return listing(lines, separator="; ")
