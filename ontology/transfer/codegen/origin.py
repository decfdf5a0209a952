"""`Origin`, the result of reading one source that is given to `ontofn init --from`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ontology.transfer.codegen.source import Declaration
from ontology.transfer.edit_source import EditSource


@dataclass(frozen=True)
class Origin:
    """The types, settings and data that one file, folder or database adds to a project."""

    declarations: Sequence[Declaration]
    settings: Mapping[str, str | bool] = field(default_factory=dict)
    """The top-level keys to set in `ontofn.toml`."""
    notes: Sequence[str] = ()
    """Remarks for the user, such as what was skipped and why."""
    loads: Sequence[EditSource] = ()
    """The functions that build the edits to import the data, once the types exist."""
    live_folders: Mapping[str, str] = field(default_factory=dict)
    """The `path` of each type that is to be kept in step with a folder."""
