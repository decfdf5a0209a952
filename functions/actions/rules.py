"""Enforces what `@function` and `ontofn.toml` allow an action: roles, types, size and approvers."""

from collections.abc import Iterable
from functools import cached_property

from functions.actions.approvers import check_approvable
from functions.actions.diffs.refusals import check_files
from functions.code_executor.tools import execute_code_with_edits
from functions.execution.runners.resolvers import works_in_sandbox
from functions.folders import FILENAME
from functions.loading.catalog import BUILT_IN_ACTIONS, EDIT_OBJECT, EXECUTE_WITH_EDITS, Catalog
from functions.loading.config import ActionSettings, Config, DependencySettings, FunctionSettings
from ontology.errors import LimitExceeded, NotPermitted, Refused, listing
from ontology.history.folder_sync import SYNC, is_folder_sync
from ontology.history.undoing.planning import UNDO
from ontology.plan import Plan, link_of
from ontology.schema.access import User
from ontology.schema.model import Schema, TypeSchema
from ontology.store.records.proposals import Approvers


class Rules:
    """Checks one user's calls and plans against the settings. `user` is None for the owner."""

    def __init__(self, config: Config, catalog: Catalog, user: User | None) -> None:
        self._config = config
        self._catalog = catalog
        self._user = user

    def withheld(self) -> dict[str, str]:
        """Return the functions and actions that the user may not use, each with the reason."""
        names = (*self._catalog.functions, *BUILT_IN_ACTIONS, EDIT_OBJECT)
        return {name: reason for name in names if (reason := self._refusal(name))}

    def is_built_in_edit(self, action: str) -> bool:
        """Return whether the action is `edit_object`, and no function of the project's is."""
        return action == EDIT_OBJECT and action not in self._catalog.functions

    def may_change(self, action: str, type_schema: TypeSchema) -> bool:
        """Return whether the user may use the action, and the action may change this type."""
        schema = self._catalog.schema
        return not self._refusal(action) and all(
            type_schema.name in {_what_changes(name, schema) for name in allowed}
            for allowed in self._declarations(action).values()
        )

    def types_in_reach(self, action: str) -> list[TypeSchema]:
        """Return the types whose objects or links the action may change."""
        schema = self._catalog.schema
        declared = self._declarations(action).values()
        named = [{end for each in names for end in _ends_of(each, schema)} for names in declared]
        return [each for each in schema if all(each.name in names for names in named)]

    def is_trusted(self, name: str) -> bool:
        """Return whether the function runs in the host, where it may have side effects."""
        return not self._function(name).sandbox

    @cached_property
    def nested_refusals(self) -> dict[str, str]:
        """The functions that another function may not call as a query, each with the reason."""
        reason = "runs outside the sandbox, so another function cannot call it as a query."
        trusted = filter(self.is_trusted, self._config.functions)
        return {name: f"{name} {reason}" for name in trusted} | self.withheld()

    def dependencies(self, *, trusted: bool) -> dict[str, DependencySettings]:
        """Return the configured dependencies that a trusted, or a sandboxed, function can use."""
        configured = self._config.dependencies.items()
        return {name: each for name, each in configured if trusted or works_in_sandbox(each)}

    def repairs(self, action: str) -> bool:
        """Return whether the workbooks that the action saves with openpyxl are to be repaired."""
        return self._action(action).on_loss == "repair"

    def is_previewable(self, name: str) -> bool:
        """Return whether the function can be previewed without side effects."""
        return not self.is_trusted(name) or self._function(name).previewable

    def check_previewable(self, name: str) -> None:
        """Raise `Refused` if previewing the function could have side effects."""
        if not self.is_previewable(name):
            raise Refused(
                f"{name} runs outside the sandbox, so even a preview could have effects. If it has "
                f"none, set previewable = true under [functions.{name}] in {FILENAME}."
            )

    def check_size(self, action: str, edits: int) -> None:
        """Raise `LimitExceeded` if `edits` is more than the action's `max_edits`."""
        limits = {"limits": self._config.limits.max_edits}
        if own := self._action(action).max_edits:
            limits[f"actions.{action}"] = own
        for section, most in limits.items():
            if edits > most:
                raise LimitExceeded(
                    f"{edits:,} edits are too many for one action ([{section}] max_edits = "
                    f"{most}), so nothing was changed. Split the work over several calls."
                )

    def check_plan(self, plan: Plan) -> None:
        """Raise an error if the action may not make this plan. A cascade counts as an edit."""
        if reason := self._refusal(plan.action):
            raise NotPermitted(reason)
        self._check_not_from_folder(plan)
        if plan.action not in BUILT_IN_ACTIONS or self._action(plan.action).max_edits:
            self.check_size(plan.action, len(plan.changes))
        check_files(plan, self._action(plan.action).on_loss)
        self._check_declared(plan)

    def _check_not_from_folder(self, plan: Plan) -> None:
        """Raise `NotPermitted` if the plan would pass for what a live folder's sync brought in."""
        is_unknown_sync = plan.action == SYNC and SYNC not in self._catalog.actions
        if is_unknown_sync or is_folder_sync(plan.action, plan.parameters):
            raise NotPermitted(
                f"The action {SYNC} records what has happened in a live folder, so nobody can "
                "submit it. To sync the folders, the owner runs `ontofn sync`."
            )

    def _check_declared(self, plan: Plan) -> None:
        """Raise `Refused` if the plan changes a type that its action does not declare."""
        for place, allowed in self._declarations(plan.action).items():
            if others := _not_allowed(plan, allowed, self._catalog.schema):
                raise Refused(
                    f"{plan.action} may edit only {listing(sorted(allowed), 20) or 'nothing'}, but "
                    f"would change {listing(others)}, directly or by a cascade. Nothing was "
                    f"changed. To allow it, add that to {place}."
                )

    def _declarations(self, action: str) -> dict[str, Iterable[str]]:
        """Return each list of what the action may edit, by the place where it is written."""
        source = self._source_of("edits", action)
        function = self._catalog.functions.get(source)
        declarations = {
            "edits=[...] in its @function": function.edits if function else None,
            f"`edits` under [actions.{action}]": self._action(source).edits,
        }
        return {place: each for place, each in declarations.items() if each is not None}

    def own_approvers(self, action: str) -> list[str]:
        """Return the roles under the action's own `approvers`."""
        return self._action(self._source_of("approvers", action)).approvers

    def approvers(self, plan: Plan) -> list[list[str]]:
        """Return the sets of roles that must approve the plan.

        An action that can change any type also needs the approvers of each action that declares
        a type which the plan touches. An undo also needs those of the action that it takes back.
        A sync has none, so its undo needs those that an agent's own edit of the files would need.
        """
        actions = {plan.action}
        is_general = plan.action in (EXECUTE_WITH_EDITS, *BUILT_IN_ACTIONS)
        if is_general or self.is_built_in_edit(plan.action):
            guarded = [name for name, each in self._config.actions.items() if each.approvers]
            touched = _touched(plan, self._catalog.schema) if guarded else set()
            actions |= {name for name in guarded if touched & self._declared_by(name)}
        if plan.action == UNDO:
            undone = str(plan.parameters.get("action"))
            actions.add(EXECUTE_WITH_EDITS if is_folder_sync(undone, plan.parameters) else undone)
        return self.approvers_of(actions)

    def approvers_of(self, actions: Iterable[str]) -> list[list[str]]:
        """Return the distinct sets of roles that these actions name as their approvers."""
        distinct = {tuple(sorted(self.own_approvers(name))) for name in actions}
        return [list(roles) for roles in sorted(distinct) if roles]

    def check_approvable(self, approvers: Approvers) -> None:
        """Raise `Refused` if nobody could approve a proposal of this user's."""
        check_approvable(self._config, self._user.name if self._user else None, approvers)

    def _declared_by(self, action: str) -> set[str]:
        """Return the types and links that a project's own action says it edits."""
        function = self._catalog.functions.get(action)
        if function is None or action == EXECUTE_WITH_EDITS:
            return set()
        declared = function.edits if function.edits is not None else self._action(action).edits
        return {_what_changes(name, self._catalog.schema) for name in declared or ()}

    def _refusal(self, name: str) -> str | None:
        """Return why the user may not use this function or action, or None if they may."""
        source = self._source_of("roles", name)
        required = [
            r for r in (self._function(source).roles, self._action(source).roles) if r is not None
        ]
        if self._action(source).roles == []:
            return f"The action {name} is switched off in {FILENAME}."
        if source != name and self._catalog.functions[source].body is not execute_code_with_edits:
            return (
                f"The action {name} is switched off, since the project's own {source} may refuse "
                f"what it would allow. To offer it, set `roles` under [actions.{name}]."
            )
        if self._user is None:
            return None
        refused = f"{self._user.name} is not permitted to use {name}"
        if not required and self.is_trusted(name):
            return f"{refused}, which runs outside the sandbox and is the owner's alone."
        for roles in required:
            if self._user.roles.isdisjoint(roles):
                return f"{refused}, which needs the role {' or '.join(roles) or 'of owner'}."
        return None

    def _source_of(self, setting: str, action: str) -> str:
        """Return the action whose setting binds this one.

        `edit_object` can change what an agent's code can, so it takes each setting that it lacks
        from `execute_code_with_edits`.
        """
        is_own = setting in self._action(action).model_fields_set
        return EXECUTE_WITH_EDITS if self.is_built_in_edit(action) and not is_own else action

    def _function(self, name: str) -> FunctionSettings:
        return self._config.functions.get(name, FunctionSettings())

    def _action(self, name: str) -> ActionSettings:
        return self._config.actions.get(name, ActionSettings())


def _touched(plan: Plan, schema: Schema) -> set[str]:
    """Return the types and links that the plan changes, and the types at the links' ends."""
    links = {link_of(each, schema)[0] for each in plan.changes if each.is_link}
    ends = {name for link in links for name in (str(link), link.target.name)}
    return {each.type for each in plan.changes} | ends


def _not_allowed(plan: Plan, declared: Iterable[str], schema: Schema) -> list[str]:
    """Return the types and links that the plan changes and that are not declared.

    A many-to-many link may also change if both its types are declared, or an end is deleted.
    """
    allowed = {_what_changes(name, schema) for name in declared}
    deleted = {(each.type, each.key) for each in plan.changes if each.kind == "delete"}
    refused = {each.type for each in plan.changes if not each.is_link} - allowed
    for link, (key, target_key) in (link_of(each, schema) for each in plan.changes if each.is_link):
        ends = {(link.source.name, key), (link.target.name, target_key)}
        if not (str(link) in allowed or {name for name, _ in ends} <= allowed or ends & deleted):
            refused.add(f'OntologyLinkType({link.source.name}, "{link.api_name}")')
    return sorted(refused)


def _ends_of(declared: str, schema: Schema) -> list[str]:
    """Return the name of the type in an entry of `edits=`, or of both types of its link."""
    type_name, _, link_name = declared.partition(".")
    if not link_name:
        return [type_name]
    return [type_name, schema.type_named(type_name).link_named(link_name).target.name]


def _what_changes(declared: str, schema: Schema) -> str:
    """Return the name of the type or many-to-many link that an entry of `edits=` lets change.

    For a link by foreign key, that is the type that holds the foreign key.
    """
    type_name, _, link_name = declared.partition(".")
    if not link_name:
        return type_name
    link = schema.type_named(type_name).link_named(link_name)
    return link.reference.holder.name if link.reference else str(link.canonical)
