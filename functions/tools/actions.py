"""The tools that run a project's functions, and preview, apply or undo its actions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import Field

from functions.actions.operations import CallAction, Operation, Undo
from functions.actions.submission import SubmitOptions
from functions.loading.function import Function
from functions.tools import replies
from functions.tools.conflicts import conflict_notes
from functions.tools.definition import Arguments, Call, Definition, built_in
from functions.tools.file_changes import ChangesIn, Offset, changes_reply
from functions.tools.pictures import pictures_reply
from functions.tools.replies import Reply
from ontology.store.records.summaries import LONGEST_SUMMARY

_KEY = "idempotency_key"
_ABOUT_THE_KEY = "Optional. Any unique text. Repeating a call with it applies nothing twice."
_SUMMARY = "summary"
_ABOUT_THE_SUMMARY = (
    "Always fill this in: one short, plain sentence on what the change is for, such as 'Raise EU "
    "prices by 5% for 2027'. It is the title that a reviewer, who is no programmer, reads. At most "
    f"{LONGEST_SUMMARY} characters."
)
_OPTIONS = {_SUMMARY: _ABOUT_THE_SUMMARY, _KEY: _ABOUT_THE_KEY}
"""What every action's tool takes besides its parameters, unless one of those has the name."""


def function_tool(function: Function) -> Definition:
    """Return the tool that calls this function or, if it is an action, applies it."""
    name = function.name
    description = function.doc or name.replace("_", " ").capitalize() + "."
    if not function.is_edit:
        return Definition(name, description, function.input_schema, _run, "none")
    description += "\n\nThis action changes data. preview_action shows what it would change."
    schema = partial(_action_schema, function)
    answer = partial(_apply, function)
    return Definition(name, description, schema, answer, "changes data")


def preview_tool(actions: Sequence[str]) -> Definition:
    """Return `preview_action`, with these actions as the choices in its schema."""

    def schema() -> dict[str, Any]:
        general = preview_action.input_schema()
        general["properties"]["action"]["enum"] = [*actions]
        return general

    return replace(preview_action, input_schema=schema)


class _Preview(Arguments):
    action: str
    parameters: dict[str, Any] | None = Field(None, description="As the action's own tool takes.")
    changes_in: ChangesIn = None
    offset: Offset = 0
    pictures: bool = Field(
        False,
        description="Also draw the pages that change in its Office files and PDFs, four to a "
        "reply. changes_in then picks the file to draw, and offset skips pictures.",
    )


@built_in(_Preview)
def preview_action(call: Call, given: _Preview) -> Reply:
    """Show each old and new value that an action would change, and apply nothing. With
    `pictures`, look at an edited file before it is stored.
    """
    function = call.project.catalog.action_named(given.action)
    parameters, _ = _split(function, given.parameters or {})
    plan = call.project.preview(given.action, parameters)
    if given.pictures:
        return pictures_reply(call, plan, given.changes_in or None, given.offset)
    if given.changes_in:
        return changes_reply(call, plan, given.changes_in, given.offset)
    return replies.for_action(plan, conflict_notes(call.project, plan.changes))


class _Undo(Arguments):
    id: str = Field(description="The action's id, from its reply or from list_actions.")
    summary: str | None = Field(None, description=_ABOUT_THE_SUMMARY)
    idempotency_key: str | None = Field(None, description=_ABOUT_THE_KEY)


@built_in(_Undo, "changes data")
def undo_action(call: Call, given: _Undo) -> Reply:
    """Take an applied action back, as a new action. It is refused if a later change stands in
    the way.
    """
    return _submit(call, Undo(given.id), given.idempotency_key, given.summary)


def _run(call: Call) -> Reply:
    return replies.for_outcome(call.project.run(call.name, dict(call.arguments)))


def _apply(function: Function, call: Call) -> Reply:
    parameters, options = _split(function, call.arguments)
    operation = CallAction(function.name, [parameters])
    return _submit(call, operation, options.get(_KEY), options.get(_SUMMARY))


def _split(
    function: Function, arguments: Mapping[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Divide a tool's arguments into the action's parameters and the options of its submission."""
    parameters = dict(arguments)
    names = _OPTIONS.keys() - function.parameters
    return parameters, {name: parameters.pop(name, None) for name in names}


def _submit(call: Call, operation: Operation, key: str | None, summary: str | None) -> Reply:
    options = SubmitOptions(
        idempotency_key=None if key == "" else key,  # Models often fill in an empty text.
        propose=call.options.propose,
        is_cancelled=call.is_cancelled,
        progress=call.progress,
        ask_first=call.options.confirm and call.confirmed is None,
        confirmed=call.confirmed,
        summary=summary,
    )
    receipt = call.project.submit(operation, options)
    notes = conflict_notes(call.project, receipt.changes)
    return replies.for_action(receipt, notes, call.options.console_url)


def _action_schema(function: Function) -> dict[str, Any]:
    schema = function.input_schema()
    for name, description in _OPTIONS.items():
        schema["properties"].setdefault(name, {"type": "string", "description": description})
    return schema
