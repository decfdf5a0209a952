"""The result of calling a function without applying anything."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Outcome:
    """A function's value, with what it printed. Nothing has been changed."""

    value: Any
    output: str
    notices: list[str]
    """What else the caller should know, such as that edits were left unapplied."""
    failed: bool = False
    """Whether the value describes a failure, as the value of `execute_code` can."""

    @property
    def other_output(self) -> str:
        """What was printed, or nothing if the value already shows it."""
        text = self.value if isinstance(self.value, str) else ""
        printed = self.output.rstrip()
        is_in_value = text.rstrip() == printed or (self.failed and text.endswith(f"\n{printed}"))
        return "" if is_in_value else self.output
