"""What `init --from` makes a project from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ontology.transfer.codegen.source import Declaration
from ontology.transfer.edit_source import EditSource


@dataclass(frozen=True)
class Origin:
    declarations: Sequence[Declaration]
    settings: Mapping[str, str | bool] = field(default_factory=dict)
    """The top-level keys of `ontofn.toml` that it needs."""
    notes: Sequence[str] = ()
    """For the user, such as what was skipped and why."""
    loads: Sequence[EditSource] = ()
    """They bring its data in, once its types exist."""
