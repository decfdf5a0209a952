"""Lists and calls the tools of a project that may not be able to open."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from mcp.types import CallToolResult, Tool, ToolAnnotations

from functions.actions.submitting import Request
from functions.loading.code import agent_tools
from functions.loading.function import Function
from functions.project import Project
from functions.serve.mcp import replies
from functions.serve.mcp.rendering import RENDER, RENDER_TOOL, render_media
from ontology.errors import InvalidValue, OntologyError

PREVIEW = "preview_action"
GET_PROPOSAL = "get_proposal"
_KEY = "idempotency_key"
_KEY_SCHEMA = {
    "type": "string",
    "description": "Optional. Any unique text. Repeating a call with it applies nothing twice.",
}


class Toolbox:
    """Until the project opens, every call tries again, so a mended file needs no restart."""

    def __init__(self, open_project: Callable[[], Project], propose: bool = False) -> None:
        self._propose = propose
        self._open_project = open_project
        self._project: Project | None = None
        self._lock = threading.Lock()

    def warm_up(self) -> None:
        with suppress(OntologyError):  # Each call will report it.
            self._opened().runtime.sandbox.start()

    def tools(self) -> list[Tool]:
        try:
            functions = self._opened().catalog.functions
            settings = self._opened().runtime.config.actions.values()
        except OntologyError:
            functions, settings = agent_tools(), {}.values()
        tools = {name: _tool(function) for name, function in functions.items()}
        if actions := [name for name, function in functions.items() if function.is_edit]:
            tools.setdefault(PREVIEW, _preview_tool(actions))
        if self._project and any(each.media for each in self._project.catalog.types):
            tools.setdefault(RENDER, RENDER_TOOL)
        if self._propose or any(each.approvers for each in settings):
            tools.setdefault(GET_PROPOSAL, _PROPOSAL_TOOL)
        return list(tools.values())

    def call(
        self, name: str, arguments: dict[str, Any], is_cancelled: Callable[[], bool]
    ) -> CallToolResult:
        try:
            project = self._opened()
            if name == PREVIEW and name not in project.catalog.functions:
                return replies.for_action(project.preview(*_preview_arguments(arguments)))
            if name == RENDER and name not in project.catalog.functions:
                return render_media(project, arguments)
            if name == GET_PROPOSAL and name not in project.catalog.functions:
                return replies.for_entry(project.log.entry(arguments.get("id", "")))
            if (function := project.catalog.function_named(name)).is_edit:
                key = None if _KEY in function.parameters else arguments.pop(_KEY, None)
                request = Request(None if key == "" else key, self._propose, is_cancelled)
                return replies.for_action(project.apply_batch(name, [arguments], request))
            return replies.for_outcome(project.run(name, arguments))
        except OntologyError as error:
            return replies.for_error(error)

    def close(self) -> None:
        with self._lock:
            if self._project is not None:
                self._project.close()

    def _opened(self) -> Project:
        with self._lock:
            if self._project is None:
                self._project = self._open_project()
            return self._project


def _tool(function: Function) -> Tool:
    description = function.doc or function.name.replace("_", " ").capitalize() + "."
    schema = function.input_schema()
    if function.is_edit:
        schema["properties"].setdefault(_KEY, _KEY_SCHEMA)
        description += f"\n\nThis action changes data. {PREVIEW} shows what it would change."
    return Tool(
        name=function.name,
        description=description,
        input_schema=schema,
        annotations=ToolAnnotations(
            read_only_hint=not function.is_edit, destructive_hint=function.is_edit
        ),
    )


_PROPOSAL_TOOL = Tool(
    name=GET_PROPOSAL,
    description="Learn whether a proposal still waits, was applied, or was rejected and why.",
    input_schema={"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]},
    annotations=ToolAnnotations(read_only_hint=True, destructive_hint=False),
)


def _preview_tool(actions: list[str]) -> Tool:
    return Tool(
        name=PREVIEW,
        description="Show each old and new value that an action would change, and apply nothing.",
        input_schema={
            "type": "object",
            "properties": {
                "action": {"type": "string", "enum": actions},
                "parameters": {"type": "object", "description": "As the action's own tool takes."},
            },
            "required": ["action"],
            "additionalProperties": False,
        },
        annotations=ToolAnnotations(read_only_hint=True, destructive_hint=False),
    )


def _preview_arguments(arguments: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    match {"parameters": None} | arguments:
        case {"action": str(action), "parameters": dict() | None as given, **rest} if not rest:
            return action, given or {}
    raise InvalidValue(
        f"{PREVIEW} takes `action`, the name of an action, and `parameters`, an object that holds "
        "that action's parameters."
    )
