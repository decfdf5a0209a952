"""The routes that apply actions and execute queries."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Literal

from pydantic import Field

from functions.actions.operations import CallAction
from functions.actions.submission import SubmitOptions
from functions.api import UserFacingError
from functions.loading.function import Function
from functions.serve.caller import Caller, CurrentCaller
from functions.serve.failures import ErrorStatus, HttpError, renaming
from functions.serve.rest.annotations import parameter_shapes, result_shape, stored_shape
from functions.serve.rest.object_sets import SetReader
from functions.serve.rest.shapes import sent
from functions.serve.rest.submitting import Submitting
from functions.serve.routing import ONTOLOGY_PATH, Json, Message, Segment, in_run_pool, router_for
from ontology import errors
from ontology.errors import OntologyError, no_such
from ontology.plan import Change, Receipt, link_of
from ontology.schema.model import Schema, TypeSchema
from ontology.schema.names import camel_case

router = router_for("Actions and queries", ONTOLOGY_PATH)

OPERATION_PREFIX = "ri.actions.main.action."
_LARGEST_BATCH = 100
# For each kind of change, Foundry's name for the edit and for the count of such edits.
_EDITS = {
    "create": ("addObject", "addedObjectCount"),
    "edit": ("modifyObject", "modifiedObjectsCount"),
    "delete": ("deleteObject", "deletedObjectsCount"),
    "link": ("addLink", "addedLinksCount"),
    "unlink": ("deleteLink", "deletedLinksCount"),
}
_IN_A_QUERY: dict[type[OntologyError], ErrorStatus] = {
    UserFacingError: (409, "QueryEncounteredUserFacingError"),
    errors.FunctionFailed: (400, "QueryRuntimeError"),
    errors.TimedOut: (400, "QueryTimeExceededLimit"),
}
_IN_AN_ACTION: dict[type[OntologyError], ErrorStatus] = {
    errors.NotPermitted: (403, "EditObjectPermissionDenied")
}


class Call(Message):
    """The parameters of one call, by their camelCase names."""

    parameters: Json = Field(default_factory=dict)


class ApplyOptions(Message, extra="forbid"):
    """Whether to apply an action or only validate it, and which edits to return.

    Unknown fields are refused, so that a misspelt `mode` cannot apply what was only to be
    validated.
    """

    mode: Literal["VALIDATE_ONLY", "VALIDATE_AND_EXECUTE"] | None = None
    return_edits: Literal["NONE", "ALL", "ALL_V2_WITH_DELETIONS"] | None = None


class Apply(Call):
    """A request to apply an action once."""

    options: ApplyOptions | None = None


class BatchOptions(Message, extra="forbid"):
    """Whether to return the edits. Several requests cannot be validated only."""

    mode: Literal["VALIDATE_AND_EXECUTE"] | None = None
    return_edits: Literal["NONE", "ALL"] | None = None


class ApplyBatch(Message):
    """A request to apply an action several times, in one transaction."""

    requests: Annotated[list[Call], Field(max_length=_LARGEST_BATCH)]
    options: BatchOptions | None = None


@router.post("/actions/{action}/apply")
@in_run_pool
def apply_action(
    caller: CurrentCaller,
    ontology: str,
    action: Segment,
    asked: Apply,
    submitting: Submitting,
) -> Json:
    """Apply an action, or only validate it.

    An action that becomes a proposal answers 403, `ActionAwaitingApproval`.
    """
    function = caller.action_named(action)
    options = asked.options or ApplyOptions()
    if options.mode == "VALIDATE_ONLY":
        return {"validation": _validation(function, _why_invalid(caller, function, asked))}
    receipt = _applied(caller, function, [asked], submitting)
    return _outcome(caller, receipt, options.return_edits) | {"validation": _validation(function)}


@router.post("/actions/{action}/applyBatch")
@in_run_pool
def apply_batch(
    caller: CurrentCaller,
    ontology: str,
    action: Segment,
    asked: ApplyBatch,
    submitting: Submitting,
) -> Json:
    """Apply an action once for each request, in one transaction: all of them, or none."""
    receipt = _applied(caller, caller.action_named(action), asked.requests, submitting)
    return _outcome(caller, receipt, asked.options.return_edits if asked.options else None)


@router.post("/queries/{query}/execute")
@in_run_pool
def execute_query(caller: CurrentCaller, ontology: str, query: Segment, asked: Call) -> Json:
    """Call a read-only function, and return its value."""
    function = caller.query_named(query)
    arguments = arguments_for(caller, function, asked)
    with renaming(_IN_A_QUERY), blaming_parameters(function, [arguments]):
        value = caller.project.call(function.name, arguments)
        return {"value": sent(result_shape(function), value)}


def arguments_for(caller: Caller, function: Function, call: Call) -> Json:
    """Return a call's parameters under the function's own names.

    Nulls are dropped, since Foundry's clients send one for an optional parameter that is left out.
    """
    given = parameter_shapes(function).received(call.parameters, SetReader(caller).from_json)
    for name in given:
        if name not in function.parameters:
            known = map(camel_case, function.parameters)
            raise HttpError(
                400, "UnknownParameter", no_such(function.name, "parameter", name, known)
            )
    return {name: value for name, value in given.items() if value is not None}


@contextmanager
def blaming_parameters(function: Function, calls: Sequence[Json]) -> Iterator[None]:
    """Give an error that blames parameters Foundry's name for it, and the parameters' ids."""
    try:
        yield
    except OntologyError as error:
        if not error.parameters:
            raise
        status: ErrorStatus = 400, "InvalidParameterValue"
        if isinstance(error, errors.ObjectNotFound):
            status = 404, "ActionParameterObjectNotFound" if function.is_edit else "ObjectNotFound"
        elif any({*error.parameters} - each.keys() for each in calls):
            status = 400, "MissingParameter"
        ids = sorted(map(camel_case, error.parameters))
        raise HttpError(*status, str(error), parameterIds=ids) from None


def _applied(
    caller: Caller, function: Function, calls: list[Call], options: SubmitOptions
) -> Receipt:
    """Apply an action, and return its receipt.

    A proposal raises an `HttpError`, since clients take any 200 to mean that it was applied.
    """
    arguments = [arguments_for(caller, function, each) for each in calls]
    with renaming(_IN_AN_ACTION), blaming_parameters(function, arguments):
        receipt = caller.project.submit(CallAction(function.name, arguments), options)
    if receipt.status == "proposed":
        message = f"Nothing was applied yet: the proposal {receipt.id} needs approval."
        raise HttpError(403, "ActionAwaitingApproval", message, proposalId=receipt.id)
    if receipt.status == "rejected":
        message = " ".join([f"The proposal {receipt.id} changed nothing.", *receipt.warnings])
        raise HttpError(403, "ActionRejected", message, proposalId=receipt.id)
    return receipt


def _why_invalid(caller: Caller, function: Function, call: Call) -> OntologyError | None:
    """Preview an action, and return the error that makes the call invalid, or None."""
    invalid = errors.NotPermitted, errors.InvalidEdits, UserFacingError
    try:
        caller.project.preview(function.name, arguments_for(caller, function, call))
    except OntologyError as error:
        if not (error.parameters or isinstance(error, invalid)):
            raise
        return error
    return None


def _validation(function: Function, fault: OntologyError | None = None) -> Json:
    """Return Foundry's JSON for a validation, which is `INVALID` if there is a fault."""
    parameters: Json = {
        camel_case(name): {
            "result": "INVALID" if fault and name in fault.parameters else "VALID",
            "evaluatedConstraints": [],
            "required": is_required,
        }
        for name, is_required in function.required.items()
    }
    criteria = [{"result": "INVALID", "configuredFailureMessage": fault.message}] if fault else []
    result = "INVALID" if fault else "VALID"
    return {"result": result, "submissionCriteria": criteria, "parameters": parameters}


def _outcome(caller: Caller, receipt: Receipt, return_edits: str | None) -> Json:
    """Return Foundry's JSON for an applied action, with its edits if they were asked for."""
    outcome: Json = {"operationId": OPERATION_PREFIX + receipt.id} if receipt.id else {}
    if return_edits in (None, "NONE"):
        return outcome
    left_out = ("delete", "unlink") if return_edits == "ALL" else ()
    schema = caller.project.catalog.schema
    counts = Counter[str](change.kind for change in receipt.changes)
    edits = [_edit(change, schema) for change in receipt.changes if change.kind not in left_out]
    totals = {total: counts[kind] for kind, (_, total) in _EDITS.items()}
    return outcome | {"edits": {"type": "edits", "edits": edits, **totals}}


def _edit(change: Change, schema: Schema) -> Json:
    """Return Foundry's JSON for one change."""
    if not change.is_link:
        return {"type": _EDITS[change.kind][0], **_side(schema.types[change.type], change.key)}
    link, (key, target_key) = link_of(change, schema)
    return {
        "type": _EDITS[change.kind][0],
        "linkTypeApiNameAtoB": link.api_name,
        "linkTypeApiNameBtoA": (link.reverse or link).api_name,
        "aSideObject": _side(link.source, key),
        "bSideObject": _side(link.target, target_key),
    }


def _side(type_schema: TypeSchema, key: object) -> Json:
    """Return Foundry's JSON that names an object in an edit."""
    return {
        "objectType": type_schema.name,
        "primaryKey": stored_shape(type_schema.key.kind).sent(key),
    }
