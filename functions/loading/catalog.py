"""What an open project offers to one user: its types, its functions, and their limits."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from functions.loading.config import Limits
from functions.loading.function import Function
from ontology.context import ContextValue
from ontology.errors import NotPermitted, Refused, UnknownName, no_such
from ontology.schema.access import View
from ontology.schema.model import Schema, TypeSchema
from ontology.visible_names import VisibleNames, current_names

GUIDE = "get_code_executor_docs"
EXECUTE = "execute_code"
EXECUTE_WITH_EDITS = "execute_code_with_edits"
AGENT_TOOLS = (GUIDE, EXECUTE, EXECUTE_WITH_EDITS)
IMPORT = "import"
UPLOAD = "upload"
BUILT_IN_ACTIONS = (IMPORT, UPLOAD, "undo")
EDIT_OBJECT = "edit_object"
"""Also a built-in action, unless the project has a function of this name."""


@dataclass(frozen=True)
class Catalog:
    """A project's types, functions and limits, as one user sees them."""

    schema: Schema
    functions: dict[str, Function]
    limits: Limits
    preloaded: Sequence[str] = ()
    """The modules in `[sandbox] preload`."""
    live_folders: Mapping[str, str] = field(default_factory=dict)
    """For each type that is kept in step with a folder, the property that holds the files."""
    view: View | None = None
    """The types that the user may see, each with its hidden properties. None for the owner."""
    withheld: dict[str, str] = field(default_factory=dict)
    """The reason for refusing each function or action that this user may not use."""
    rights: dict[str, str] = field(default_factory=dict)
    """For each type, a sentence on what this user's code may do to it."""

    def narrowed(self, view: View | None, withheld: dict[str, str], rights: dict[str, str]) -> Self:
        """Return this catalog as one user sees it, without the functions in `withheld`."""
        offered = {name: each for name, each in self.functions.items() if name not in withheld}
        live = {name: x for name, x in self.live_folders.items() if view is None or name in view}
        return replace(
            self, functions=offered, live_folders=live, view=view, withheld=withheld, rights=rights
        )

    @cached_property
    def types(self) -> list[TypeSchema]:
        """The object types that the user may see."""
        return [each for each in self.schema if self.view is None or each.name in self.view]

    @cached_property
    def actions(self) -> dict[str, Function]:
        """The functions that return edits, by name."""
        return {name: each for name, each in self.functions.items() if each.is_edit}

    @contextmanager
    def as_current(self, *, shared: bool = False) -> Iterator[None]:
        """Make this the current catalog, so that errors list only the names that its user sees."""
        with (
            current_catalog.set_to(self, shared=shared),
            current_names.set_to(VisibleNames(self.view), shared=shared),
        ):
            yield

    def hidden_in(self, type_schema: TypeSchema) -> Sequence[str]:
        """Return the names of a type's properties that the user may not see."""
        return (self.view or {}).get(type_schema.name, ())

    def describe(self, type_schema: TypeSchema) -> str:
        """Describe a type's visible properties and links, and what the user may do to it."""
        text = type_schema.describe(self.hidden_in(type_schema), self.view)
        return "\n\n".join(filter(None, [text, self.rights.get(type_schema.name)]))

    def function_named(self, name: str) -> Function:
        """Return a function. Raise `NotPermitted` if it is withheld, or `UnknownName`."""
        self.check_offered(name)
        if name not in self.functions:
            raise UnknownName(no_such("The project", "function", name, self.functions))
        return self.functions[name]

    def action_named(self, name: str) -> Function:
        """Return an action, as `function_named` does. Raise `Refused` if it returns no edits."""
        self.check_offered(name)
        if name in self.actions:
            return self.actions[name]
        if name in self.functions:
            raise Refused(f"{name} returns no edits, so it is not an action. Call it instead.")
        if name == EDIT_OBJECT:
            raise UnknownName(
                f"{name} is built in, and changes one object from the console, `ontofn apply` or "
                f"project.apply. Here, use {EXECUTE_WITH_EDITS} or an action of the project's."
            )
        raise UnknownName(no_such("The project", "action", name, self.actions))

    def check_offered(self, name: str) -> None:
        """Raise `NotPermitted` if the user may not use this function or built-in action."""
        if reason := self.withheld.get(name):
            raise NotPermitted(reason)


def queries_in(catalog: Catalog) -> dict[str, str]:
    """Map each query's name to its function's name. The agent tools are not queries.

    A query's name is the function's `api_name`, or if it has none, the function's own name.
    """
    own = (each for each in catalog.functions.values() if each.name not in AGENT_TOOLS)
    return {each.api_name or each.name: each.name for each in own}


current_catalog: ContextValue[Catalog] = ContextValue()
