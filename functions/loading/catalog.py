"""What an open project offers: its types, its functions, and the settings that bind them."""

from dataclasses import dataclass
from functools import cached_property

from functions.folders import FILENAME
from functions.loading.config import (
    ActionSettings,
    FunctionSettings,
    Limits,
)
from functions.loading.function import Function
from ontology.errors import ProjectError, Refused, UnknownName, no_such
from ontology.schema.model import Schema
from ontology.slot import Slot

GUIDE, EXECUTE, EXECUTE_WITH_EDITS = AGENT_TOOLS = (
    "get_code_executor_docs",
    "execute_code",
    "execute_code_with_edits",
)


@dataclass(frozen=True)
class Catalog:
    schema: Schema
    functions: dict[str, Function]
    limits: Limits

    @cached_property
    def actions(self) -> dict[str, Function]:
        return {name: each for name, each in self.functions.items() if each.is_edit}

    @cached_property
    def queries(self) -> dict[str, str]:
        """A function is a query under its `api_name`, or if it has none, under its own."""
        own = (each for each in self.functions.values() if each.name not in AGENT_TOOLS)
        return {each.api_name or each.name: each.name for each in own}

    def function_named(self, name: str) -> Function:
        if name not in self.functions:
            raise UnknownName(no_such("The project", "function", name, self.functions))
        return self.functions[name]

    def action_named(self, name: str) -> Function:
        if name in self.actions:
            return self.actions[name]
        if name in self.functions:
            raise Refused(f"{name} returns no edits, so it is not an action. Call it instead.")
        raise UnknownName(no_such("The project", "action", name, self.actions))

    def check_settings(
        self, functions: dict[str, FunctionSettings], actions: dict[str, ActionSettings]
    ) -> None:
        """A setting for a misspelt name would silently guard nothing."""
        try:
            for name, settings in functions.items():
                self.function_named(name)
                if name in AGENT_TOOLS and not settings.sandbox:
                    raise Refused(f"{name} runs an agent's code, so it cannot be sandbox = false.")
            for name, action in actions.items():
                self.action_named(name)
                for type_name in action.edits or ():
                    self.schema.type_named(type_name)
        except (UnknownName, Refused) as error:
            raise ProjectError(f"{FILENAME}: {error}") from None


current_catalog: Slot[Catalog] = Slot()
