"""`merge`, which combines two edited versions of one file."""

from contextlib import suppress
from pathlib import PurePath

from functions.documents.comparing import office_package
from functions.documents.errors import UnreadableFile
from functions.documents.files import Edited, File, content_of, record_use, source_of
from functions.documents.merging.conflicts import MergeConflict
from functions.documents.merging.office import merge_office_files
from functions.documents.merging.other_files import merge_other_files
from functions.documents.opc.package import Package
from functions.documents.workbook.merging.restoring import restored

_UNNAMED = "edited"


def merge(base: File, ours: File, theirs: File) -> Edited:
    """Return a file with the changes that `ours` and `theirs` each made to `base`.

    Workbooks, documents and decks merge by cell, sentence, row, shape and slide, and text files by
    line. Raise `MergeConflict` if both changed one thing differently, or a change has no certain
    place.
    """
    merged = _merged(base, ours, theirs)
    sides = [each for each in (ours, theirs) if each is not merged]
    for each in sides:
        record_use(each)
    if not isinstance(merged, Edited):
        merged = Edited(*content_of(merged), [])
    result = merged.named(_name_for(merged, [theirs, ours, base]))
    earlier = [note for each in sides if isinstance(each, Edited) for note in each.notes]
    result.notes = list(dict.fromkeys([*earlier, *merged.notes]))
    return result


def _merged(base: File, ours: File, theirs: File) -> File:
    (old, own, other), names = zip(*map(content_of, (base, ours, theirs)), strict=True)
    if own in (old, other):
        return theirs
    if other == old:
        return ours
    if any(map(office_package, (base, ours, theirs))):
        return _merged_office_files(base, ours, theirs)
    return merge_other_files(old, own, other, next(filter(None, names), ""))


def _merged_office_files(base: File, ours: File, theirs: File) -> File:
    """Merge Office files. What openpyxl changes in any workbook that it saves is no conflict."""
    try:
        return merge_office_files(base, ours, theirs)
    except MergeConflict:
        own, other = restored(base, ours), restored(base, theirs)
        if own is None and other is None:
            raise
    return merge(base, own or ours, other or theirs)


def _name_for(merged: Edited, versions: list[File]) -> str:
    """Return the merged file's own name or, if it came from bytes, that of another version."""
    names = (PurePath(source_of(each)[1]) for each in (merged, *versions))
    name = next((each for each in names if each.stem not in ("", _UNNAMED)), PurePath(_UNNAMED))
    if name.name == merged.filename:
        return merged.filename
    with suppress(UnreadableFile):  # A side may have become a file with macros, or a template.
        return name.stem + Package(source_of(merged)[0]).suffix
    return name.name
