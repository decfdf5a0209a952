"""Addresses, which say where something is in a file. They become English only when shown."""

import re
from dataclasses import dataclass
from typing import Protocol

_REMARK = re.compile(r" \(tracked\)$|(?<=, )([A-Z]+\d+)( #\d+)?, comment on '\1'$")


class Step(Protocol):
    """One step of an address. Its `str` is what a person reads."""

    @property
    def noun(self) -> str:
        """What the step leads to, such as "slide", "shape" or "cells"."""


@dataclass(frozen=True, slots=True)
class Numbered:
    """A thing that is known by its position, such as "paragraph 3" or "paragraph 3 to 9"."""

    noun: str
    number: int
    last: int | None = None

    def __str__(self) -> str:
        end = f" to {self.last}" if self.last not in (None, self.number) else ""
        return f"{self.noun} {self.number}{end}"


@dataclass(frozen=True, slots=True)
class Named:
    """A thing that is known by its name, such as "shape 'Title 1'"."""

    noun: str
    name: str
    occurrence: int = 1
    """Which of the things with this name it is."""

    def __str__(self) -> str:
        which = f" #{self.occurrence}" if self.occurrence > 1 else ""
        return f"{self.noun} {self.name!r}{which}"


@dataclass(frozen=True, slots=True)
class Only:
    """A thing of which there is usually one, such as "notes". A second is "notes 2"."""

    noun: str
    occurrence: int = 1

    def __str__(self) -> str:
        return f"{self.noun} {self.occurrence}" if self.occurrence > 1 else self.noun


@dataclass(frozen=True, slots=True)
class Address:
    """The steps to something, outermost first. With none, it is the body of a Word document."""

    steps: tuple[Step, ...] = ()

    @classmethod
    def of(cls, *steps: Step) -> "Address":
        return cls(steps)

    def inner(self, *steps: Step) -> "Address":
        """Return the address of something inside this."""
        return Address((*self.steps, *steps))

    def has(self, *nouns: str) -> bool:
        """Return whether any step leads to one of these kinds of thing."""
        return any(step.noun in nouns for step in self.steps)

    def is_within(self, outer: "Address") -> bool:
        """Return whether this is `outer`, or is inside it."""
        return self.steps[: len(outer.steps)] == outer.steps

    def relative_to(self, outer: "Address") -> "Address":
        """Return the steps that lead here from an address that this is within."""
        return Address(self.steps[len(outer.steps) :])

    def __str__(self) -> str:
        return ", ".join(map(str, self.steps)) or "body"


class FirstParagraph(str):
    """The address that `find` gives the first of several paragraphs in a shape or a cell.

    It is spelled as the whole shape's is, but a helper that is handed it takes only the paragraph.
    """

    __slots__ = ()


BODY = Address()
WHOLE_FILE = Address.of(Only("file"))


def without_remark(typed: str) -> str:
    """Return an address without what `diff` may add to it, such as " (tracked)"."""
    return _REMARK.sub(r"\1\2", typed.strip())


def address_of_part(name: str) -> Address:
    """Return the address of a part that has no better one, such as "part 'docProps/a.xml'"."""
    return Address.of(Named("part", name))
