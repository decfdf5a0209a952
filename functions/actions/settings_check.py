"""Checks `ontofn.toml` against the code. A setting for a misspelt name would guard nothing."""

import warnings

from functions.execution.runners.resolvers import resolver_for, works_in_sandbox
from functions.folders import FILENAME
from functions.loading.catalog import AGENT_TOOLS, BUILT_IN_ACTIONS, EDIT_OBJECT, Catalog
from functions.loading.config import OWNER, Config, FunctionSettings
from functions.loading.function import Function
from ontology.errors import InvalidValue, ProjectError, Refused, UnknownName, no_such


def check_settings(config: Config, catalog: Catalog) -> None:
    """Raise `ProjectError` if a setting names something absent, or cannot be honoured."""
    try:
        _check_function_settings(config, catalog)
        _check_action_settings(config, catalog)
        for dependency in config.dependencies.values():
            resolver_for(dependency)
        for function in catalog.functions.values():
            _check_dependencies(function, config)
    except (UnknownName, Refused, InvalidValue) as error:
        raise ProjectError(f"{FILENAME}: {error}") from None


def _check_function_settings(config: Config, catalog: Catalog) -> None:
    for name, settings in config.functions.items():
        catalog.function_named(name)
        if name in AGENT_TOOLS and not settings.sandbox:
            raise Refused(f"{name} runs an agent's code, so it cannot be sandbox = false.")


def _check_action_settings(config: Config, catalog: Catalog) -> None:
    roles = {OWNER, *(role for user in config.users.values() for role in user.roles)}
    built_in = {*BUILT_IN_ACTIONS, *({EDIT_OBJECT} - catalog.functions.keys())}
    for name, action in config.actions.items():
        if name not in built_in:
            catalog.action_named(name)
        if action.approvers and config.users and roles.isdisjoint(action.approvers):
            missing = no_such("The project", "role", action.approvers[0], roles)
            warnings.warn(f"{missing} Only the owner can approve {name}.", stacklevel=1)
        for type_name in action.edits or ():
            catalog.schema.type_named(type_name)


def _check_dependencies(function: Function, config: Config) -> None:
    for name in function.depends_on:
        if name not in config.dependencies:
            missing = no_such("[dependencies]", "entry", name, config.dependencies)
            raise Refused(f"{missing} {function.name} depends on it: add [dependencies.{name}].")
        is_sandboxed = config.functions.get(function.name, FunctionSettings()).sandbox
        if is_sandboxed and not works_in_sandbox(config.dependencies[name]):
            raise Refused(
                f"{function.name} runs in the sandbox, which cannot start another, so {name} must "
                "be an InProcessCodeInterpreterResolver. Change that, or set sandbox = false."
            )
