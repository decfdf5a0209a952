"""A problem that `check` finds in a file."""

from dataclasses import dataclass
from typing import Literal

from functions.documents.addresses import Address

Severity = Literal["damage", "warning"]


@dataclass(frozen=True)
class Problem:
    """Something that is wrong in a file."""

    location: Address
    message: str
    """What is wrong, and how to mend it."""
    severity: Severity
    """It is "damage" if Office would refuse the file or offer to repair it, or else "warning"."""

    @property
    def address(self) -> str:
        """Where it is in the file."""
        return str(self.location)

    def __str__(self) -> str:
        return f"{self.address}: {self.message}"

    def __repr__(self) -> str:
        return f"<{self.severity} at {self}>"
