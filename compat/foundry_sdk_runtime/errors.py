"""Foundry's exception classes, and the names that Foundry would give to ontofn's errors."""

from functions.api import UserFacingError
from ontology import errors

PalantirRPCException = errors.OntologyError


class MediaTransformationFailedError(errors.OntologyError):
    """Never raised, because ontofn does not transform media. Foundry code may still catch it."""


class MediaTransformationTimeoutError(errors.OntologyError):
    """Never raised, because ontofn does not transform media. Foundry code may still catch it."""


# The first match wins, so a subclass must come before its base.
_NAMES: dict[type[Exception], str] = {
    errors.AlreadyExists: "ObjectAlreadyExists",
    errors.DuplicateEdits: "ActionContainsDuplicateEdits",
    errors.ObjectNotFound: "ObjectNotFound",
    errors.Conflict: "ObjectChanged",
    errors.TimedOut: "FunctionExecutionTimedOut",
    errors.InvalidEdits: "ActionValidationFailed",
    errors.Refused: "ActionValidationFailed",
}


def name_of(error: errors.OntologyError, *, in_query: bool) -> str:
    """Return Foundry's name for an error that a query, or else an action, raised."""
    if isinstance(error, UserFacingError):
        if in_query:
            return "QueryEncounteredUserFacingError"
        return "FunctionEncounteredUserFacingError"
    if error.parameters and in_query:
        return "FunctionInvalidInput"
    if error.parameters:
        is_missing = isinstance(error, errors.ObjectNotFound)
        return "ActionParameterObjectNotFound" if is_missing else "ActionValidationFailed"
    names = (name for kind, name in _NAMES.items() if isinstance(error, kind))
    return next(names, "FunctionExecutionFailed")
