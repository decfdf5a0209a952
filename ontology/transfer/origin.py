"""What `init --from` makes a project from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from ontology.client.foundry_client import FoundryClient
from ontology.edits import OntologyEdit
from ontology.transfer.source import Declaration


@dataclass(frozen=True)
class Origin:
    declarations: Sequence[Declaration]
    settings: Mapping[str, str | bool] = field(default_factory=dict)
    """The top-level keys of `ontofn.toml` that it needs."""
    notes: Sequence[str] = ()
    """For the user, such as what was skipped and why."""
    load: Callable[[FoundryClient], list[OntologyEdit]] | None = None
    """Builds the edits that bring its data in, once its types exist."""
