"""The three versions of an Office file, as a format's merger is given them."""

from collections.abc import Callable
from copy import copy

from functions.documents.addresses import Address
from functions.documents.merging.carrying import Carrier
from functions.documents.merging.conflicts import Conflict
from functions.documents.opc.package import Package

BOTH_CHANGED = "both changed it"
CHANGED_AND_DELETED = "one changed it, and the other deleted it"
BOTH_MOVED = "both moved it, to different places"
LIKE_ANOTHER = "it is uncertain which of several like it was changed"
NO_CERTAIN_PLACE = "its place is uncertain, since what lies round it was moved or deleted"

MergeEmbedded = Callable[[bytes, bytes, bytes], bytes | None]
"""Merges the base's, the source's and the target's embedded Office file, or returns None."""


class ThreeWay:
    """One attempt to carry the changes that `source` made to `base` onto `target`.

    A merger edits `target` in place, and must leave the other three packages as they are. It
    records what it cannot merge, and goes on, so that every conflict is found.
    """

    def __init__(
        self,
        base: Package,
        source: Package,
        target: Package,
        *,
        source_is_ours: bool = True,
        merge_embedded: MergeEmbedded = lambda base, source, target: None,
    ) -> None:
        self.base = base
        self.source = source
        self.target = target
        self.original_target = target.copy()
        self.carrier = Carrier(source, target)
        self.merge_embedded = merge_embedded
        self.conflicts: list[Conflict] = []
        """The changes that contradict each other."""
        self.not_carried: list[Conflict] = []
        """The changes that the merger cannot carry, though the target does not contradict them."""
        self.notes: list[str] = []
        self._source_is_ours = source_is_ours

    @property
    def has_failed(self) -> bool:
        return bool(self.conflicts or self.not_carried)

    def with_copies(self, base: Package, source: Package) -> "ThreeWay":
        """Return the same merge, with copies of the base and source that a merger has adapted."""
        other = copy(self)
        other.base, other.source = base, source
        self.carrier.source = source
        return other

    def conflict(
        self,
        address: Address | str,
        in_source: str | None,
        in_target: str | None,
        reason: str = BOTH_CHANGED,
    ) -> None:
        """Record that the two sides contradict each other, with what each has at `address`.

        The address is that in the base, if the base has the thing. None stands for nothing.
        """
        self.conflicts.append(self._conflict(address, in_source, in_target, reason))

    def cannot_carry(
        self,
        address: Address | str,
        in_source: str | None,
        reason: str = "such a change cannot be carried into the other version",
        in_target: str | None = None,
    ) -> None:
        """Record a change that only the source's own file can keep. The sides are then swapped."""
        self.not_carried.append(self._conflict(address, in_source, in_target, reason))

    def note(self, text: str) -> None:
        """Add a whole sentence to the result's notes."""
        if text not in self.notes:
            self.notes.append(text)

    def _conflict(
        self, address: Address | str, in_source: str | None, in_target: str | None, reason: str
    ) -> Conflict:
        ours, theirs = (in_source, in_target) if self._source_is_ours else (in_target, in_source)
        return Conflict(str(address), ours, theirs, reason)
