"""Chooses the tools that a user is offered, and answers a call of one."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from functions.code_executor.tools import agent_tools
from functions.loading.function import Function
from functions.tools import replies
from functions.tools.actions import function_tool, preview_tool, undo_action
from functions.tools.conflicts import list_conflicts
from functions.tools.definition import Call, Definition, ToolOptions
from functions.tools.files import export_files, render_media
from functions.tools.history import get_proposal, list_actions, refresh_proposal
from functions.tools.replies import Reply
from ontology.errors import OntologyError, UnknownName, no_such
from ontology.history.undoing.planning import UNDO

if TYPE_CHECKING:
    from functions.project import Project

_NO_PICTURES = "This loop passes on only text, so the pictures are not attached."


@dataclass(frozen=True, eq=False)
class Tool:
    """A tool for any function-calling loop. Call it with keyword arguments to get its text.

    A mistake of the model's comes back as text, and is not raised.
    """

    name: str
    """The name by which the model calls it."""
    description: str
    """What it does, for the model to read."""
    input_schema: dict[str, Any] = field(repr=False)
    """The JSON Schema of its arguments."""
    reply: Callable[[Mapping[str, Any]], Reply] = field(repr=False)
    """Calls the tool with a dict of arguments, and returns a `Reply`, which has any `pictures`
    and says if it `failed`.
    """

    def __call__(self, /, **arguments: Any) -> str:
        reply = self.reply(arguments)
        return f"{reply.text}\n\n{_NO_PICTURES}" if reply.pictures else reply.text


def text_tools(project: "Project", options: ToolOptions) -> list[Tool]:
    """Return the user's tools, other than the one that replies only in pictures."""

    def reply(name: str, arguments: Mapping[str, Any]) -> Reply:
        return answer(Call(project, options, name, arguments))

    return [
        Tool(name, each.description, each.input_schema(), partial(reply, name))
        for name, each in offered(project, options).items()
        if each is not render_media
    ]


def offered(project: "Project", options: ToolOptions) -> dict[str, Definition]:
    """Return the tools that this user is offered, by name."""
    catalog = project.catalog
    has_approvers = any(each.approvers for each in project.runtime.config.actions.values())
    has_files = any(each.media for each in catalog.types)
    conditional = [
        (refresh_proposal, options.propose or has_approvers),
        (undo_action, UNDO not in catalog.withheld),
        (list_conflicts, bool(catalog.live_folders)),
        (render_media, has_files),
        (export_files, has_files and options.outbox is not None),
    ]
    return _all_tools(catalog.functions, (tool for tool, is_offered in conditional if is_offered))


def offered_unopened(options: ToolOptions) -> dict[str, Definition]:
    """Return the tools to list while the project cannot be opened: the built-in ones."""
    extras = [undo_action] if options.outbox is None else [undo_action, export_files]
    return _all_tools(agent_tools(), [*extras, refresh_proposal] if options.propose else extras)


def answer(call: Call) -> Reply:
    """Return a call's reply. With the option `confirm`, an action raises `Unconfirmed`."""
    try:
        with call.project.catalog.as_current():
            return _tool_for(call).answer(call)
    except OntologyError as error:
        return replies.for_error(error)


def _all_tools(
    functions: Mapping[str, Function], extras: Iterable[Definition]
) -> dict[str, Definition]:
    """Return the functions' tools and `extras`, by name. If two share a name, the function wins."""
    tools = {name: function_tool(each) for name, each in functions.items()}
    actions = [name for name, each in functions.items() if each.is_edit]
    previews = [preview_tool(actions)] if actions else []
    for each in (*previews, get_proposal, list_actions, *extras):
        tools.setdefault(each.name, each)
    return tools


def _tool_for(call: Call) -> Definition:
    tools = offered(call.project, call.options)
    if call.name not in tools:
        call.project.catalog.check_offered(UNDO if call.name == undo_action.name else call.name)
        raise UnknownName(no_such("The project", "tool", call.name, tools))
    return tools[call.name]
