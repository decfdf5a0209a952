"""What the helpers know of the run that uses them, and what they record in it."""

from collections.abc import Callable
from dataclasses import dataclass

from ontology.context import ContextValue

Renderer = Callable[[bytes, str], list[bytes]]
"""Takes a file and its suffix, and returns a PNG of each page."""


@dataclass(eq=False)
class HelperResult:
    """A changed file that a helper returned during a run."""

    filename: str
    notes: list[str]
    digest: str | None = None
    """The SHA-256 of its bytes, once something has asked for them."""
    is_edited_further: bool = False


@dataclass
class RunContext:
    user: str
    """The name of the user for whom the code runs."""
    render: Renderer
    results: list[HelperResult] | None = None
    """The files that helpers have returned, or None if this run keeps no record of them."""


current_run_context: ContextValue[RunContext] = ContextValue()
