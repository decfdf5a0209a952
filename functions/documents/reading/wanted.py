"""Holds an address that someone typed against the addresses that a file has."""

import re

from functions.documents.addresses import Address, Numbered, Step

_RANGE = re.compile(r" (\d{1,9}) to (\d{1,9})")


class Wanted:
    """An address as it was typed. Case does not matter, and any number in it may be a range."""

    def __init__(self, typed: str) -> None:
        self.typed = typed
        self._folded = typed.casefold()

    def includes(self, address: Address) -> bool:
        """Return whether an address is the wanted one, or is inside it."""
        if not address.steps:
            return self._folded == str(address)
        rest: str | None = self._folded
        for step in address.steps:
            if not rest:
                break
            rest = _after(step, rest)
        return rest == ""

    def is_within(self, address: Address) -> bool:
        """Return whether the wanted address is this one, or goes on from it."""
        return f"{self._folded}, ".startswith(f"{address}, ".casefold())


def _after(step: Step, typed: str) -> str | None:
    """Return what follows a step at the start of an address, or None if it starts otherwise."""
    spelling = str(step).casefold()
    if isinstance(step, Numbered) and (span := _RANGE.match(typed, len(step.noun))):
        if not int(span[1]) <= step.number <= int(span[2]):
            return None
        spelling = step.noun.casefold() + span[0]
    if typed == spelling or typed.startswith(f"{spelling}, "):
        return typed[len(spelling) :].removeprefix(", ")
    return None
