"""Pairs the files that a plan's changes store with their diffs."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from ontology.plan import Change, FileDiff, files_among
from ontology.values import to_wire


def diffs_by_change(
    changes: Iterable[Change], diffs: Iterable[FileDiff]
) -> Iterator[dict[str, FileDiff]]:
    """Yield, for each change, the diffs of the files that it stores, by the property's name."""
    # A queue for each property, since a batch can change the same one more than once.
    queues: dict[bytes, deque[FileDiff]] = defaultdict(deque)
    for diff in diffs:
        queues[to_wire((diff.type, diff.key, diff.property))].append(diff)
    for change in changes:
        found = {}
        for name in files_among(change.after):
            if queue := queues[to_wire((*change.target, name))]:
                found[name] = queue.popleft()
        yield found
