"""What an open project offers to one user: its types, its functions, and their limits."""

from collections.abc import Iterator, Sequence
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

GUIDE, EXECUTE, EXECUTE_WITH_EDITS = AGENT_TOOLS = (
    "get_code_executor_docs",
    "execute_code",
    "execute_code_with_edits",
)
IMPORT = "import"
UPLOAD = "upload"
BUILT_IN_ACTIONS = (IMPORT, UPLOAD, "undo")


@dataclass(frozen=True)
class Catalog:
    schema: Schema
    functions: dict[str, Function]
    limits: Limits
    preloaded: Sequence[str] = ()
    view: View | None = None
    """None for the owner, who sees everything."""
    withheld: dict[str, str] = field(default_factory=dict)
    """For each function or action that this user may not use, why not."""
    rights: dict[str, str] = field(default_factory=dict)
    """For each type, a sentence on what this user's code may do to it."""

    def narrowed(self, view: View | None, withheld: dict[str, str], rights: dict[str, str]) -> Self:
        offered = {name: each for name, each in self.functions.items() if name not in withheld}
        return replace(self, functions=offered, view=view, withheld=withheld, rights=rights)

    @cached_property
    def types(self) -> list[TypeSchema]:
        return [each for each in self.schema if self.view is None or each.name in self.view]

    @cached_property
    def actions(self) -> dict[str, Function]:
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
        return (self.view or {}).get(type_schema.name, ())

    def describe(self, type_schema: TypeSchema) -> str:
        text = type_schema.describe(self.hidden_in(type_schema), self.view)
        return "\n\n".join(filter(None, [text, self.rights.get(type_schema.name)]))

    def function_named(self, name: str) -> Function:
        self.check_offered(name)
        if name not in self.functions:
            raise UnknownName(no_such("The project", "function", name, self.functions))
        return self.functions[name]

    def action_named(self, name: str) -> Function:
        self.check_offered(name)
        if name in self.actions:
            return self.actions[name]
        if name in self.functions:
            raise Refused(f"{name} returns no edits, so it is not an action. Call it instead.")
        raise UnknownName(no_such("The project", "action", name, self.actions))

    def check_offered(self, name: str) -> None:
        if reason := self.withheld.get(name):
            raise NotPermitted(reason)


def queries_in(catalog: Catalog) -> dict[str, str]:
    """A function is a query under its `api_name`, or if it has none, under its own."""
    own = (each for each in catalog.functions.values() if each.name not in AGENT_TOOLS)
    return {each.api_name or each.name: each.name for each in own}


current_catalog: ContextValue[Catalog] = ContextValue()
