"""What a built-in action asks for."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ontology.edits import OntologyEdit
from ontology.store.reader import Reader


@dataclass(frozen=True)
class Batch:
    edits: Iterable[OntologyEdit]
    warnings: Sequence[str] = ()


Build = Callable[[Reader], Batch]
Track = Callable[[Iterable[Any], int, str], Iterable[Any]]
"""Passes items through, given their number and a caption, and may show how far they have got."""
