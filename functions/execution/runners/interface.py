"""What all runners share."""

from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable


@dataclass(frozen=True)
class CodeRunResult:
    success: bool
    error: str | None = None
    output: str = ""
    result: Any = None
    """The last expression's value or, if that is None, the variable named `result`."""


@runtime_checkable
class CodeRunner(Protocol):
    def run(self, code: str) -> CodeRunResult:
        """A failure of the code is a result, and is not raised."""
