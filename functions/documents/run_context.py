"""What the helpers know of the run that uses them, and what they record in it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from ontology.context import ContextValue

if TYPE_CHECKING:
    from functions.documents.results.ledger import Ledger


class Converting(Protocol):
    """Has a confined program work on a file, whose format it tells by the name's suffix."""

    def render(self, data: bytes, filename: str) -> list[bytes]:
        """Return a PNG of each page of an Office file or a PDF."""

    def to_pdf(self, data: bytes, filename: str) -> bytes:
        """Return an Office file as a PDF."""


@dataclass
class RunContext:
    user: str
    """The name of the user for whom the code runs."""
    converter: Converting
    ledger: "Ledger | None" = None
    """The record of the files that helpers return, or None if the code is no function's."""


current_run_context: ContextValue[RunContext] = ContextValue()


@dataclass
class EngineResources:
    """What a sandboxed job gives the engine that calculates workbooks."""

    fetch_code: Callable[[], bytes]
    """Returns the engine's machine code, which only the host can compile and cache."""
    deadline: float
    """When the job will be stopped, as a `time.monotonic()` value."""
    memory_mb: int
    """The job's memory limit."""


current_engine_resources: ContextValue[EngineResources] = ContextValue()
