"""The files that a plan stores, each with the files that it may be compared with."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ontology.media import Media
from ontology.plan import Change, FileDiff
from ontology.values import to_wire


@dataclass(frozen=True)
class StoredFile:
    """A file that a change puts in a property."""

    change: Change
    name: str
    """The name of the property."""
    new: Media
    old: Media | None
    """The file that it replaces."""
    is_from_code: bool = False
    """Whether an action's code chose it, rather than an import, an upload or an undo."""
    is_written_by_code: bool = False
    """Whether that code also gave its bytes, rather than assigning a file that it was given."""
    sources: Sequence[Media] = ()
    """Stored files that it may be an edit of, the likeliest first."""
    other_inputs: Sequence[Media] = ()
    """Further files that the code read, from which it may have inherited damage."""


def stored_files(changes: Iterable[Change]) -> Iterator[StoredFile]:
    """Yield each file that the changes store, in their order."""
    for change in changes:
        for name, new in (change.after or {}).items():
            if isinstance(new, Media):
                old = (change.before or {}).get(name)
                yield StoredFile(change, name, new, old if isinstance(old, Media) else None)


def diffs_by_file(files: Sequence[StoredFile], diffs: Iterable[FileDiff]) -> list[FileDiff | None]:
    """Return each file's diff, or None for a file that has none."""
    # A queue for each property, since a batch can change the same one more than once.
    queues: dict[bytes, deque[FileDiff]] = defaultdict(deque)
    for diff in diffs:
        queues[to_wire((diff.type, diff.key, diff.property))].append(diff)
    found = (queues[to_wire((*each.change.target, each.name))] for each in files)
    return [queue.popleft() if queue else None for queue in found]
