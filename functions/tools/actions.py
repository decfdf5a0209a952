"""The tools that run a project's functions, and preview, apply or undo its actions."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import Field

from functions.actions.submission import SubmitOptions
from functions.loading.function import Function
from functions.tools import replies
from functions.tools.definition import Arguments, Call, Definition, built_in
from functions.tools.replies import Reply

_KEY = "idempotency_key"
_ABOUT_THE_KEY = "Optional. Any unique text. Repeating a call with it applies nothing twice."


def function_tool(function: Function) -> Definition:
    name = function.name
    description = function.doc or name.replace("_", " ").capitalize() + "."
    if not function.is_edit:
        return Definition(name, description, function.input_schema, _run, "none")
    description += "\n\nThis action changes data. preview_action shows what it would change."
    schema, answer = partial(_action_schema, function), partial(_apply, function)
    return Definition(name, description, schema, answer, "changes data")


def preview_tool(actions: Sequence[str]) -> Definition:
    def schema() -> dict[str, Any]:
        general = preview_action.input_schema()
        general["properties"]["action"]["enum"] = [*actions]
        return general

    return replace(preview_action, input_schema=schema)


class _Preview(Arguments):
    action: str
    parameters: dict[str, Any] | None = Field(None, description="As the action's own tool takes.")


@built_in(_Preview)
def preview_action(call: Call, given: _Preview) -> Reply:
    """Show each old and new value that an action would change, and apply nothing."""
    return replies.for_action(call.project.preview(given.action, given.parameters))


class _Undo(Arguments):
    id: str = Field(description="The action's id, from its reply or from list_actions.")
    idempotency_key: str | None = Field(None, description=_ABOUT_THE_KEY)


@built_in(_Undo, "changes data")
def undo_action(call: Call, given: _Undo) -> Reply:
    """Take an applied action back, as a new action. It is refused if a later change stands in
    the way.
    """
    receipt = call.project.apply_undo(given.id, _request(call, given.idempotency_key))
    return replies.for_action(receipt, call.options.console_url)


def _run(call: Call) -> Reply:
    return replies.for_outcome(call.project.run(call.name, dict(call.arguments)))


def _apply(function: Function, call: Call) -> Reply:
    parameters = dict(call.arguments)
    key = None if _KEY in function.parameters else parameters.pop(_KEY, None)
    receipt = call.project.apply_batch(function.name, [parameters], _request(call, key))
    return replies.for_action(receipt, call.options.console_url)


def _request(call: Call, key: str | None) -> SubmitOptions:
    return SubmitOptions(
        None if key == "" else key,
        call.options.propose,
        call.is_cancelled,
        ask_first=call.options.confirm and call.confirmed is None,
        confirmed=call.confirmed,
    )


def _action_schema(function: Function) -> dict[str, Any]:
    schema = function.input_schema()
    schema["properties"].setdefault(_KEY, {"type": "string", "description": _ABOUT_THE_KEY})
    return schema
