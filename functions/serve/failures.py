"""Turns errors into HTTP statuses, and into Foundry's JSON for an error."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, cast

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from functions.api import UserFacingError
from functions.loading.tracebacks import encodable
from functions.serve.logs import logger
from functions.serve.thread_pool import Busy
from ontology import errors
from ontology.errors import OntologyError, listing

ErrorStatus = tuple[int, str]
"""An HTTP status, and Foundry's name for the error."""

# Foundry's clients repeat a request after a 429 or a 503, so only `Busy` may give either.
_STATUSES: dict[type[OntologyError], ErrorStatus] = {
    Busy: (429, "TooManyRequests"),
    UserFacingError: (400, "FunctionEncounteredUserFacingError"),
    errors.FunctionFailed: (400, "FunctionExecutionFailed"),
    errors.TimedOut: (400, "FunctionExecutionTimedOut"),
    errors.LimitExceeded: (400, "LimitExceeded"),
    errors.InvalidValue: (400, "InvalidPropertyValue"),
    errors.InvalidEdits: (400, "ActionValidationFailed"),
    errors.DuplicateEdits: (400, "DuplicateEdits"),
    errors.Unsupported: (400, "NotSupported"),
    errors.NotPermitted: (403, "ApiUsageDenied"),
    errors.UnknownName: (404, "NotFound"),
    errors.UnknownLink: (404, "LinkTypeNotFound"),
    errors.ObjectNotFound: (404, "ObjectNotFound"),
    errors.NothingToEdit: (404, "ObjectNotFound"),
    errors.AlreadyExists: (409, "ObjectAlreadyExists"),
    errors.Conflict: (409, "ObjectsModifiedConcurrently"),
    errors.Stale: (409, "ObjectChanged"),
    errors.CannotUndo: (409, "ObjectChanged"),
    errors.ProjectError: (500, "InvalidProject"),
    errors.SandboxError: (500, "SandboxUnavailable"),
    errors.StorageError: (500, "StorageFailed"),
    errors.Unavailable: (500, "StorageUnavailable"),
    errors.OutcomeUnknown: (500, "OutcomeUnknown"),
    OntologyError: (400, "InvalidRequest"),
}
_CODES = {
    401: "UNAUTHORIZED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    409: "CONFLICT",
    413: "REQUEST_ENTITY_TOO_LARGE",
    429: "CUSTOM_CLIENT",
    500: "INTERNAL",
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}


class Envelope(BaseModel):
    """The body of every error. `parameters.message` says what failed, and the likely mend."""

    errorCode: str
    errorName: str
    errorInstanceId: str
    parameters: dict[str, Any]


class HttpError(OntologyError):
    """An error that carries its own HTTP status and Foundry name.

    `details` are sent in the envelope's `parameters`.
    """

    def __init__(self, status: int, name: str, message: str, **details: object) -> None:
        super().__init__(message)
        self.status = (status, name)
        self.details = details


@contextmanager
def renaming(statuses: Mapping[type[OntologyError], ErrorStatus]) -> Iterator[None]:
    """Give these kinds of error another status inside the block.

    Foundry names some errors by where they happen, such as in a query or in an action.
    """
    try:
        yield
    except tuple(statuses) as error:
        status = next(statuses[kind] for kind in type(error).__mro__ if kind in statuses)
        raise HttpError(*status, str(error)) from None


def status_of(error: OntologyError) -> ErrorStatus:
    """Return an error's HTTP status and Foundry name."""
    if isinstance(error, HttpError):
        return error.status
    return next(_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES)


def error_response(error: OntologyError, request_id: str) -> Response:
    """Return the JSON response for an error."""
    status, name = status_of(error)
    details = error.details if isinstance(error, HttpError) else {}
    envelope = Envelope(
        errorCode=_CODES.get(status, "INVALID_ARGUMENT"),
        errorName=name,
        errorInstanceId=request_id,
        parameters={"message": encodable(str(error)), **details},
    )
    return JSONResponse(envelope.model_dump(), status, _HEADERS.get(status))


def for_caller(error: OntologyError, request_state: Mapping[str, Any]) -> OntologyError:
    """Return the error to answer a request with.

    A fault in the project's own settings or code may quote paths and hidden names, so only the
    owner is sent its text. For anyone else, the text goes to the log.
    """
    token = request_state.get("token")
    is_owner = token is not None and token.user is None
    if is_owner or not isinstance(error, errors.ProjectError):
        return error
    logger.error(str(error), extra={"fields": {"id": request_state["id"]}})
    return errors.ProjectError(
        "The project has a fault in its settings or code. Tell its owner, who will find the cause "
        "in the server's log, under this id."
    )


def as_ontology_error(error: Exception, request: Request) -> OntologyError:
    """Return any exception as an `OntologyError`. An unexpected one keeps none of its text."""
    match error:
        case OntologyError():
            return error
        case HTTPException(__cause__=OntologyError() as cause):  # From reading the body.
            return cause
        case HTTPException(status_code=404 | 405):
            message = f"Nothing is served at {request.method} {request.url.path}. See /docs."
            return HttpError(error.status_code, "EndpointNotFound", message)
        case HTTPException():
            return HttpError(error.status_code, "InvalidRequest", error.detail)
        case RequestValidationError():
            problems = [_fault(cast(dict[str, Any], each)) for each in error.errors()]
            message = f"The request is not valid. {listing(problems, separator='; ')}."
            return HttpError(400, "InvalidRequest", message)
    return HttpError(500, "Internal", "The server failed. Its log has the cause, under this id.")


def _fault(fault: dict[str, Any]) -> str:
    """Return one of pydantic's complaints about a request as a short line of text."""
    if isinstance(fault.get("input"), bytes):
        return "Send the body as JSON, with Content-Type: application/json"
    return f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}"[:600]
