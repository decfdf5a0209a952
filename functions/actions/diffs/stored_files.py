"""The files that a plan stores, each with the files that it may be compared with."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ontology.file_diffs import diffs_by_change
from ontology.media import Media
from ontology.plan import Change, FileDiff, files_among

_FEW = 3


@dataclass(frozen=True)
class StoredFile:
    """A file that a change puts in a property."""

    change: Change
    name: str
    """The name of the property."""
    new: Media
    old: Media | None
    """The file that it replaces."""
    diff: FileDiff | None = None
    """The diff that the plan already has for it."""
    is_from_code: bool = False
    """Whether an action's code chose it, rather than an import, an upload or an undo."""
    is_written_by_code: bool = False
    """Whether that code also gave its bytes, rather than assigning a file that it was given."""
    sources: Sequence[Media] = ()
    """Stored files that it may be an edit of, the likeliest first."""
    other_inputs: Sequence[Media] = ()
    """Further files that the code read, from which it may have inherited damage."""

    @property
    def derived_from(self) -> Media | None:
        """The file in another property that its diff compares it with."""
        return Media.parse(self.diff.derived_from) if self.diff and self.diff.derived_from else None


def stored_files(changes: Sequence[Change], diffs: Iterable[FileDiff] = ()) -> Iterator[StoredFile]:
    """Yield each file that the changes store, in their order, with its diff among `diffs`."""
    for change, own_diffs in zip(changes, diffs_by_change(changes, diffs), strict=True):
        for name, new in files_among(change.after).items():
            old = files_among(change.before).get(name)
            yield StoredFile(change, name, new, old, own_diffs.get(name))


class DisplacedFiles:
    """The files that a plan deletes or replaces. A new file elsewhere may be an edit of one."""

    def __init__(self, changes: Iterable[Change]) -> None:
        self._files = [x for change in changes for x in files_among(change.before).values()]
        self._digests = {each.file.sha256 for each in self._files}
        self._by_name: dict[str, list[Media]] = defaultdict(list)
        for each in self._files:
            self._by_name[each.file.filename].append(each)

    def possible_sources(self, new: Media) -> list[Media]:
        """Return the only one with the new file's name, or else all of them if they are few."""
        if new.file.sha256 in self._digests:  # It was only moved.
            return []
        namesakes = self._by_name.get(new.file.filename, [])
        if len(namesakes) == 1:
            return namesakes
        return self._files if len(self._files) <= _FEW else []
