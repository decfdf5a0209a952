"""What the checks are written with: sorts of fault, their occurrences, and the parts to check."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from functions.documents.addresses import Address
from functions.documents.errors import UnreadableFile
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import ROOT, Relationship, listing_of
from functions.documents.opc.xml import Element
from functions.documents.problems import Severity

Item = TypeVar("Item")


@dataclass(frozen=True)
class Fault:
    """One sort of problem."""

    severity: Severity
    template: str
    """The message, for `str.format`. It says what is wrong, and how to mend it."""
    is_in_diff: bool = False
    """Whether the diff warns of it too, so that a plan need not hold it as a problem."""

    def at(
        self,
        place: Address | str,
        element: Element | None = None,
        subject: str = "",
        **details: object,
    ) -> "Finding":
        """Return an occurrence of this fault at an address, or in a part and perhaps an element.

        `subject` and `details` fill in the message. Only `subject` tells this occurrence from
        others, so it must not change when the content moves.
        """
        message = self.template.format(subject=subject, **details)
        return Finding(self, subject, message, place, element)


@dataclass(frozen=True, eq=False)
class Finding:
    """An occurrence of a fault. Its address is worked out only if it has to be shown."""

    fault: Fault
    subject: str
    message: str
    place: Address | str
    element: Element | None

    @property
    def identity(self) -> tuple[Fault, str]:
        """What it shares with the same problem in another version of the file."""
        return self.fault, self.subject


class Version:
    """One version of a file to check. What `other` has with the same bytes need not be checked.

    Its methods pass over a part that cannot be read, which `opc.checking` reports.
    """

    def __init__(self, package: Package, other: Package | None, *, is_old: bool = False) -> None:
        self.package = package
        self.other = other
        self.is_old = is_old
        """Whether this is the original, and `other` its edited form."""
        self._is_same: dict[str, bool] = {}

    def is_changed(self, part: str) -> bool:
        """Return whether the other version differs in a part or in that part's relationships."""
        return not (self.is_same(part) and self.is_same(listing_of(part)))

    def is_same(self, part: str) -> bool:
        """Return whether both versions have the same bytes for a part, or both lack it."""
        if part not in self._is_same:
            self._is_same[part] = self._compare(part)
        return self._is_same[part]

    @cached_property
    def types(self) -> dict[str, str]:
        """Each part that Office would load, with the type of a relationship that leads to it."""
        types: dict[str, str] = {}
        owners = [ROOT]
        for owner in owners:
            for each in self.relationships(owner):
                if not each.is_external and each.target in self.package:
                    if each.target not in types:
                        owners.append(each.target)
                    types.setdefault(each.target, each.type)
        return types

    def relationships(self, owner: str) -> list[Relationship]:
        """Return a part's relationships."""
        try:
            return self.package.relationships(owner)
        except UnreadableFile:
            return []

    def root(self, part: str) -> Element | None:
        """Return a part's root element, or None if it cannot be read."""
        try:
            return self.package.xml(part)
        except UnreadableFile:
            return None

    def parts(self, *types: str) -> list[str]:
        """Return the parts of these types, such as "slide", whether or not they changed."""
        return [part for part, type in self.types.items() if type in types]

    def roots(self, *types: str, changed_only: bool = False) -> Iterator[tuple[str, Element]]:
        """Yield the name and the root element of each part of these types."""
        for part in self.parts(*types):
            is_wanted = not changed_only or self.is_changed(part)
            if is_wanted and (root := self.root(part)) is not None:
                yield part, root

    def _compare(self, part: str) -> bool:
        if self.other is None:
            return False
        if part not in self.package:
            return part not in self.other
        try:
            return self.package.has_same_part(part, self.other)
        except UnreadableFile:
            return False


Check = Callable[[Version], Iterable[Finding]]


def repeats(items: Iterable[Item], key: Callable[[Item], Hashable | None]) -> Iterator[Item]:
    """Yield each item whose key an earlier item has too. A key of None never repeats."""
    seen = set()
    for item in items:
        if (value := key(item)) is not None and value in seen:
            yield item
        seen.add(value)
