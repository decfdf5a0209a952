"""Finds what a redline does not track, by rejecting and accepting it and comparing the results."""

from collections import defaultdict
from collections.abc import Iterator

from functions.documents.compare.changes import Difference
from functions.documents.editing.copying import relationships_in_use
from functions.documents.editing.notes import Routine
from functions.documents.opc.archive import Snapshot
from functions.documents.opc.package import Package
from functions.documents.opc.xml import remove, tag_of, word_attribute
from functions.documents.word.comparing.documents import compare_documents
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
    untracked = _differences(before, redline, accept=False, with_text=with_text)
    for area, changes in _by_area(untracked).items():
        note = f"Word cannot track this, so rejecting will not undo it: {_listed(changes)}."
        yield Routine(note) if area in _HOUSEKEEPING else note
    kept = _differences(after, redline, accept=True, with_text=with_text)
    for area, changes in _by_area(kept).items():
        note = f"Once accepted, this will differ from the edited version: {_listed(changes)}."
        yield Routine(note) if area in _NEEDED_BY_DELETED_TEXT else note


def _differences(
    version: Snapshot, redline: Snapshot, *, accept: bool, with_text: bool
) -> list[Difference]:
    wanted, found = (
        _settled(Package(each), accept) if with_text else _without_text(Package(each))
        for each in (version, redline)
    )
    return compare_documents(wanted, found, lambda old, new: None).report.changes()


def _settled(package: Package, accept: bool) -> Package:
    settle(package, marked_stories(package), accept=accept)
    package.snapshot()
    package.forget_views()
    return package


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
