"""`merge`, which combines two edited versions of one file."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec

from functions.documents.addresses import WHOLE_FILE
from functions.documents.files import Edited, File, content_of
from functions.documents.merging.conflicts import Conflict, MergeConflict
from functions.documents.merging.three_way import ThreeWay
from functions.documents.opc.package import Package
from functions.documents.opening import open_package

_MERGERS = {
    "document": ("word.merging", "documents", "merge_documents"),
    "deck": ("slides.merging", "decks", "merge_decks"),
    "workbook": ("workbook.merging", "workbooks", "merge_workbooks"),
}


def merge(base: File, ours: File, theirs: File) -> Edited:
    """Return a file with the changes that `ours` and `theirs` each made to `base`.

    Raise `MergeConflict` if both changed one thing differently, or a change has no certain place.
    """
    old, own, other = (content_of(each) for each in (base, ours, theirs))
    name = other[1] or own[1] or old[1]
    if own[0] in (old[0], other[0]):
        return Edited(other[0], name, [])
    if other[0] == old[0]:
        return Edited(own[0], name, [])
    three_way = ThreeWay(open_package(base), open_package(ours), open_package(theirs))
    _merger_for(three_way.base)(three_way)
    if three_way.has_failed:
        raise MergeConflict([*three_way.conflicts, *three_way.not_carried])
    return Edited(three_way.target.snapshot(), name or three_way.target.filename, three_way.notes)


def _merger_for(package: Package) -> Callable[[ThreeWay], None]:
    folder, module, function = _MERGERS[package.kind]
    folder = f"functions.documents.{folder}"
    if not (find_spec(folder) and find_spec(f"{folder}.{module}")):
        raise MergeConflict([Conflict(str(WHOLE_FILE), None, None, "both changed it")])
    merger: Callable[[ThreeWay], None] = getattr(import_module(f"{folder}.{module}"), function)
    return merger
