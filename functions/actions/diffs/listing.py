"""Lists all the changes inside one file, a page at a time, by comparing its two versions again."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from functions.actions.diffs.inspector import Inspector, ReadFile
from functions.actions.diffs.stored_files import stored_files
from functions.execution.protocol.inspection import InspectionRequest, Page
from ontology.errors import InvalidValue, Refused, StorageError, UnknownName, brief, listing
from ontology.history.entries import Entry
from ontology.media import Media
from ontology.plan import FileChanges, FileDiff, Plan, file_reference
from ontology.store.read.reader import Reader


@dataclass
class _ComparedFile:
    """A stored file that has an earlier version."""

    place: str
    """Its type, key and property, as `file_reference` writes them."""
    old: Media
    new: Media
    diff: FileDiff | None
    number: int | None = None
    """Which it is, from 1, if several files have the same place."""

    @property
    def reference(self) -> str:
        return self.place if self.number is None else f"{self.place}#{self.number}"


def checked_page(offset: int, limit: int | None) -> Page:
    """Return a page of whole texts. Raise `InvalidValue` if `offset` or `limit` is not valid."""
    if not isinstance(offset, int) or offset < 0:
        raise InvalidValue("`offset` must be a whole number of at least 0.")
    if limit is not None and (not isinstance(limit, int) or limit < 1):
        raise InvalidValue("`limit` must be a whole number of at least 1.")
    return Page(offset, limit, longest=None)


def list_changes(
    subject: Plan | Entry,
    wanted: FileDiff | str | None,
    page: Page,
    reader: Reader,
    inspector: Inspector,
) -> FileChanges:
    """Return a page of the changes in one file of a plan, or of an entry as the user sees it."""
    file = _chosen(_compared_files(subject), wanted)
    read = file_reader(subject, reader)
    contents = {each.file: _content(each, read) for each in (file.old, file.new)}
    request = InspectionRequest(file.new.rid, file.old.rid, should_check=False, page=page)
    [found] = inspector.inspect([request], lambda media: contents[media.file])
    if found.failure:
        raise Refused(f"The changes in {file.reference} cannot be listed. {found.failure}")
    return FileChanges(file.reference, found.changes, page.offset, found.total)


def _compared_files(subject: Plan | Entry) -> list[_ComparedFile]:
    files = [
        _ComparedFile(file_reference(*file.change.target, file.name), old, file.new, file.diff)
        for file in stored_files(subject.changes, subject.diffs or ())
        if (old := file.derived_from or file.old)
    ]
    # New objects may have no key yet, and a batch may change one property more than once.
    totals = Counter(each.place for each in files)
    seen: Counter[str] = Counter()
    for each in files:
        seen[each.place] += 1
        each.number = seen[each.place] if totals[each.place] > 1 else None
    return files


def _chosen(files: Sequence[_ComparedFile], wanted: FileDiff | str | None) -> _ComparedFile:
    """Return the one file that `wanted` names. A file that is hidden counts as absent."""
    if not isinstance(wanted, FileDiff | str | None):
        raise InvalidValue(f"Name the file with text or one of the diffs, not {brief(wanted)}.")
    if not files:
        raise UnknownName("It stores no file that has an earlier version to compare with.")
    if isinstance(wanted, FileDiff):
        if own := next((each for each in files if each.diff == wanted), None):
            return own
        wanted = wanted.reference()
    matches = [x for x in files if wanted in (None, x.reference, x.place, x.new.file.filename)]
    if len(matches) == 1:
        return matches[0]
    choices = listing([each.reference for each in matches or files])
    if matches:
        raise InvalidValue(f"There are several files, so name one of them: {choices}.")
    raise UnknownName(f"It compares no file {brief(wanted)}. Its files: {choices}.")


def file_reader(subject: Plan | Entry, reader: Reader) -> ReadFile:
    """Return a function that reads the files of a plan or an entry, within the user's grants."""
    if isinstance(subject, Entry):  # The log has left out all that the user may not see.
        return lambda media: reader.stored(media.file).read()
    # A plan is only data, which anyone can make, so the right to each stored file is checked.
    uploads = {each.file: each for each in subject.uploads}
    return lambda x: uploads[x.file].read() if x.file in uploads else reader.read_media(x)


def _content(media: Media, read: ReadFile) -> bytes:
    try:
        return read(media)
    except StorageError as error:
        raise type(error)(
            f"The changes cannot be listed, since {media.file} cannot be read. It may have been "
            f"pruned. {error.message}"
        ) from None
