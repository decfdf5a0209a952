"""Foundry's exceptions, and its names for ours."""

from functions.api import UserFacingError
from ontology import errors

PalantirRPCException = errors.OntologyError


class MediaTransformationFailedError(errors.OntologyError):
    """Never raised, as media cannot be transformed."""


class MediaTransformationTimeoutError(errors.OntologyError):
    """Never raised, as media cannot be transformed."""


# A subclass comes before its base.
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
    if isinstance(error, UserFacingError):
        return f"{'Query' if in_query else 'Function'}EncounteredUserFacingError"
    if error.parameters and in_query:
        return "FunctionInvalidInput"
    if error.parameters:
        is_missing = isinstance(error, errors.ObjectNotFound)
        return "ActionParameterObjectNotFound" if is_missing else "ActionValidationFailed"
    names = (name for kind, name in _NAMES.items() if isinstance(error, kind))
    return next(names, "FunctionExecutionFailed")
