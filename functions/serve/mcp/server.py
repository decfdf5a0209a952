"""Offers the agent's tools as an MCP server, over any transport."""

import itertools
import threading
from base64 import b64encode
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.metadata import version
from typing import Protocol, TypeVar

import anyio
from anyio.to_thread import run_sync
from mcp import types
from mcp.server import Server

from functions.actions.submission import Unconfirmed
from functions.project import Project
from functions.serve.mcp.confirmation import Confirmations, Context
from functions.tools import Reply, ToolOptions, replies, toolbox
from functions.tools.definition import Call, Definition
from ontology.errors import OntologyError

_INSTRUCTIONS = (
    "Call get_code_executor_docs first. execute_code is a dry run; execute_code_with_edits and "
    "the other actions really change data. Give each a `summary` of what it is for."
)
_SECONDS_BETWEEN_PROGRESS = 1

_T = TypeVar("_T")
_Result = types.CallToolResult | types.InputRequiredResult
ProjectOf = Callable[[Context], Awaitable[Project]]


class Run(Protocol):
    """Runs blocking work in a thread."""

    def __call__(self, work: Callable[[], _T], /) -> Awaitable[_T]: ...


def mcp_server(project_of: ProjectOf, options: ToolOptions, run: Run) -> Server[object]:
    """Return the MCP server. `project_of` gives the project as a request's user."""
    handlers = _Handlers(project_of, options, run)
    return Server(
        "ontofn",
        version=version("ontofn"),
        instructions=_INSTRUCTIONS,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        # No argument travels in a header. Without this, the SDK lists the tools at each call to
        # find that out.
        get_tool_input_schema=lambda _name: None,
    )


@dataclass
class _CallState:
    """The state that a call's thread shares with its request: progress and cancellation."""

    given_up: threading.Event = field(default_factory=threading.Event)
    batch_progress: str = ""

    def record_progress(self, done: int, total: int) -> None:
        self.batch_progress = f" {done:,} of {total:,} are done."


@dataclass(frozen=True)
class _Handlers:
    """Answers MCP's requests to list the tools and to call one."""

    project_of: ProjectOf
    options: ToolOptions
    run: Run
    confirmations: Confirmations = field(default_factory=Confirmations)

    async def list_tools(self, context: Context, _request: object) -> types.ListToolsResult:
        try:
            tools = toolbox.offered(await self.project_of(context), self.options)
        except OntologyError:  # The project does not open. Each call will report why.
            tools = toolbox.offered_unopened(self.options)
        return types.ListToolsResult(tools=await run_sync(list, map(_listed, tools.values())))

    async def call_tool(self, context: Context, request: types.CallToolRequestParams) -> _Result:
        state = _CallState()
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(_report_progress, context, state)
            try:
                result = await self._answer(context, request, state)
            except OntologyError as error:
                result = replies.for_error(error)
            tasks.cancel_scope.cancel()
        return _sent(result) if isinstance(result, Reply) else result

    async def _answer(
        self,
        context: Context,
        request: types.CallToolRequestParams,
        state: _CallState,
    ) -> Reply | types.InputRequiredResult:
        """Run a call, and ask the person first if its plan needs their confirmation."""
        project = await self.project_of(context)
        arguments = request.arguments or {}
        call = Call(
            project,
            self.options,
            request.name,
            arguments,
            state.given_up.is_set,
            state.record_progress,
        )
        try:
            return await self._run(
                replace(call, confirmed=self.confirmations.answered(call, request))
            )
        except Unconfirmed as asked:
            outcome = await self.confirmations.ask(context, call, asked)
        if isinstance(outcome, types.InputRequiredResult):
            return outcome
        return await self._run(replace(call, confirmed=outcome))

    async def _run(self, call: Call) -> Reply:
        return await self.run(partial(toolbox.answer, call))


async def _report_progress(context: Context, state: _CallState) -> None:
    """Send progress until the call ends or is cancelled, and then tell its thread to stop."""
    try:
        for seconds in itertools.count(_SECONDS_BETWEEN_PROGRESS, _SECONDS_BETWEEN_PROGRESS):
            await anyio.sleep(_SECONDS_BETWEEN_PROGRESS)
            message = f"Running for {seconds} s.{state.batch_progress}"
            await context.session.report_progress(seconds, message=message)
    finally:
        state.given_up.set()


def _listed(tool: Definition) -> types.Tool:
    """Return a tool's definition in MCP's form."""
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.input_schema(),
        annotations=types.ToolAnnotations(
            read_only_hint=tool.effect == "none", destructive_hint=tool.effect == "changes data"
        ),
    )


def _sent(reply: Reply) -> types.CallToolResult:
    """Return a tool's reply in MCP's form."""
    texts = (types.TextContent(text=each) for each in reply.messages)
    pictures = (
        types.ImageContent(data=b64encode(each).decode(), mime_type="image/png")
        for each in reply.pictures
    )
    return types.CallToolResult(content=[*texts, *pictures], is_error=reply.failed)
