"""The interface through which a built-in action, such as import or upload, supplies its edits."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ontology.edits import OntologyEdit
from ontology.store.read.reader import Reader


@dataclass(frozen=True)
class BuiltEdits:
    """The edits that a built-in action wants to make, with warnings to show in its plan."""

    edits: Iterable[OntologyEdit]
    warnings: Sequence[str] = ()


EditSource = Callable[[Reader], BuiltEdits]
"""A function that builds a built-in action's edits from a snapshot of the data."""
