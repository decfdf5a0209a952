"""The data layer: object types, queries, edits, and the store that commits them."""

from importlib import import_module
from typing import TYPE_CHECKING

from ontology.errors import (
    AlreadyExists,
    AwaitingApproval,
    BadInput,
    Cancelled,
    CannotUndo,
    Conflict,
    DuplicateEdits,
    FunctionFailed,
    InvalidEdits,
    InvalidValue,
    LimitExceeded,
    NothingToEdit,
    NotPermitted,
    ObjectNotFound,
    OntologyError,
    OutcomeUnknown,
    ProjectError,
    ReadOnly,
    ReadsMoved,
    Refused,
    SandboxError,
    Stale,
    StorageError,
    SyncBusy,
    SyncStopped,
    TimedOut,
    Unavailable,
    UnknownLink,
    UnknownName,
    Unsupported,
)
from ontology.notices import NoAccessWarning, UnreadableFileWarning

if TYPE_CHECKING:
    from ontology.history.entries import Entry, EntrySummary
    from ontology.media import Attachment, Media
    from ontology.plan import BatchReceipt, Change, Plan, Receipt
    from ontology.schema.grants import Grant
    from ontology.schema.object_type import ObjectType

__all__ = [
    "AlreadyExists",
    "Attachment",
    "AwaitingApproval",
    "BadInput",
    "BatchReceipt",
    "Cancelled",
    "CannotUndo",
    "Change",
    "Conflict",
    "DuplicateEdits",
    "Entry",
    "EntrySummary",
    "FunctionFailed",
    "Grant",
    "InvalidEdits",
    "InvalidValue",
    "LimitExceeded",
    "Media",
    "NoAccessWarning",
    "NotPermitted",
    "NothingToEdit",
    "ObjectNotFound",
    "ObjectType",
    "OntologyError",
    "OutcomeUnknown",
    "Plan",
    "ProjectError",
    "ReadOnly",
    "ReadsMoved",
    "Receipt",
    "Refused",
    "SandboxError",
    "Stale",
    "StorageError",
    "SyncBusy",
    "SyncStopped",
    "TimedOut",
    "Unavailable",
    "UnknownLink",
    "UnknownName",
    "UnreadableFileWarning",
    "Unsupported",
]

# Imported on first use, so that a command which needs no data does not wait for SQLAlchemy.
_HOMES = {
    "Attachment": "ontology.media",
    "BatchReceipt": "ontology.plan",
    "Change": "ontology.plan",
    "Entry": "ontology.history.entries",
    "EntrySummary": "ontology.history.entries",
    "Grant": "ontology.schema.grants",
    "Media": "ontology.media",
    "ObjectType": "ontology.schema.object_type",
    "Plan": "ontology.plan",
    "Receipt": "ontology.plan",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'ontology' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
