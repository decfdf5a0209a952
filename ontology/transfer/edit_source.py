"""What a built-in action asks for."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ontology.edits import OntologyEdit
from ontology.store.read.reader import Reader


@dataclass(frozen=True)
class BuiltEdits:
    edits: Iterable[OntologyEdit]
    warnings: Sequence[str] = ()


EditSource = Callable[[Reader], BuiltEdits]
