"""Merges three Office files: chooses the one to keep, edits it, and proves the result."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from functions.documents.addresses import WHOLE_FILE
from functions.documents.errors import CannotEdit, UnreadableFile
from functions.documents.files import File, content_of
from functions.documents.formats import Kind
from functions.documents.merging.conflicts import Conflict, MergeConflict
from functions.documents.merging.proof import Side, prove
from functions.documents.merging.properties import merge_properties
from functions.documents.merging.saving import is_saved_by_office
from functions.documents.merging.three_way import ThreeWay
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import ROOT
from functions.documents.opening import Edit, open_package
from functions.documents.slides.merging.decks import merge_decks
from functions.documents.word.merging.documents import merge_documents
from functions.documents.workbook.merging.workbooks import merge_workbooks
from ontology.errors import InvalidValue

_MERGERS: dict[Kind, Callable[[ThreeWay], None]] = {
    "document": merge_documents,
    "deck": merge_decks,
    "workbook": merge_workbooks,
}
_DEEPEST_EMBEDDING = 2


def merge_office_files(base: File, ours: File, theirs: File, depth: int = 0) -> File:
    """Return the merged file, which is `ours` or `theirs` itself if the other changed nothing.

    `depth` is how deeply the files are embedded in others.
    """
    old, own, other = map(open_package, (base, ours, theirs))
    if not old.kind == own.kind == other.kind:
        raise InvalidValue(
            f"Only versions of one file can be merged. The base is a {old.kind}, ours is a "
            f"{own.kind}, and theirs is a {other.kind}."
        )
    if not (our_side := Side(old, own)).is_changed:
        return theirs
    if not (their_side := Side(old, other)).is_changed:
        return ours
    if conflicts := list(_conflicts_over_the_file(old, own, other)):
        raise MergeConflict(conflicts)
    prefers_ours = is_saved_by_office(own, old) and not is_saved_by_office(other, old)
    failures: list[ThreeWay] = []
    for keeps_ours in (prefers_ours, not prefers_ours):
        source, target = (their_side, our_side) if keeps_ours else (our_side, their_side)
        edit = Edit(ours if keeps_ours else theirs)
        three_way = ThreeWay(
            open_package(base),
            Package(source.package.snapshot(), source.package.filename),
            edit.package,
            source_is_ours=not keeps_ours,
            merge_embedded=partial(_merge_embedded, depth + 1),
        )
        _carry(three_way)
        if not three_way.has_failed:
            prove(three_way, source, target)
        if not three_way.has_failed:
            return edit.result(three_way.notes)
        failures.append(three_way)
        if three_way.conflicts:
            break
    raise MergeConflict(_conflicts_of(failures))


def _carry(three_way: ThreeWay) -> None:
    """Make the source's changes in the target."""
    if three_way.source.suffix not in (three_way.base.suffix, three_way.target.suffix):
        three_way.cannot_carry(WHOLE_FILE, f"saved as {three_way.source.suffix}")
        return
    try:
        _MERGERS[three_way.base.kind](three_way)
        merge_properties(three_way)
        three_way.carrier.drop_unused()
    except CannotEdit as error:
        three_way.cannot_carry(WHOLE_FILE, None, error.message.removesuffix("."))


def _conflicts_of(failures: list[ThreeWay]) -> list[Conflict]:
    """Return the true conflicts or, if there are none, what stopped the first attempt."""
    return list(dict.fromkeys(failures[-1].conflicts or failures[0].not_carried))


def _conflicts_over_the_file(base: Package, ours: Package, theirs: Package) -> Iterator[Conflict]:
    """Yield what rules out any merge, whatever else the two sides changed."""
    sides = (ours, theirs)
    if not base.is_strict == ours.is_strict == theirs.is_strict:
        own, other = ("Strict Open XML" if x.is_strict else "ordinary Open XML" for x in sides)
        yield Conflict(str(WHOLE_FILE), own, other, "it was saved in another form of Open XML")
    we_signed, they_signed = (_signatures(each) - _signatures(base) for each in sides)
    if we_signed or they_signed:
        reason = "it was signed, and the other's changes would break the signature"
        yield Conflict(
            str(WHOLE_FILE),
            "signed" if we_signed else None,
            "signed" if they_signed else None,
            reason,
        )


def _signatures(package: Package) -> set[bytes]:
    origins = package.related(ROOT, "origin")
    return {package.read(x) for each in origins for x in package.related(each, "signature")}


def _merge_embedded(depth: int, base: bytes, source: bytes, target: bytes) -> bytes | None:
    if depth <= _DEEPEST_EMBEDDING:
        with suppress(MergeConflict, UnreadableFile, InvalidValue):
            return content_of(merge_office_files(base, source, target, depth))[0]
    return None
