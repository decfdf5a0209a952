"""What the helpers know of the run that uses them, and what they record in it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ontology.context import ContextValue

if TYPE_CHECKING:
    from functions.documents.results.ledger import Ledger

Renderer = Callable[[bytes, str], list[bytes]]
"""Takes a file and its suffix, and returns a PNG of each page."""


@dataclass
class RunContext:
    user: str
    """The name of the user for whom the code runs."""
    render: Renderer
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
