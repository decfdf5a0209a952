"""What `@function` and `ontofn.toml` allow each action."""

from collections.abc import Iterable

from functions.folders import FILENAME
from functions.loading.catalog import Catalog
from functions.loading.config import ActionSettings, Config, FunctionSettings
from ontology.errors import LimitExceeded, Refused, listing
from ontology.schema.model import Schema
from ontology.store.pairs import link_of
from ontology.store.plan import Plan


class Rules:
    def __init__(self, config: Config, catalog: Catalog) -> None:
        self._config = config
        self._catalog = catalog

    def is_trusted(self, name: str) -> bool:
        """Whether it runs in the host. It may then have side effects, so it is never rerun."""
        return not self._function(name).sandbox

    def nested_refusals(self) -> dict[str, str]:
        reason = "runs outside the sandbox, so another function cannot call it as a query."
        return {
            name: f"{name} {reason}" for name in filter(self.is_trusted, self._config.functions)
        }

    def check_previewable(self, name: str) -> None:
        if self.is_trusted(name) and not self._function(name).previewable:
            raise Refused(
                f"{name} runs outside the sandbox, so even a preview could have effects. If it has "
                f"none, set previewable = true under [functions.{name}] in {FILENAME}."
            )

    def check_size(self, action: str, edits: int) -> None:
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
        """Cascades count like any other edit."""
        self.check_size(plan.action, len(plan.changes))
        function = self._catalog.functions.get(plan.action)
        declarations = {
            "edits=[...] in its @function": function.edits if function else None,
            f"`edits` under [actions.{plan.action}]": self._action(plan.action).edits,
        }
        for place, allowed in declarations.items():
            if allowed is not None and (
                others := _not_allowed(plan, allowed, self._catalog.schema)
            ):
                raise Refused(
                    f"{plan.action} may edit only {listing(sorted(allowed), 20) or 'nothing'}, but "
                    f"would change {listing(others)}, directly or by a cascade. Nothing was "
                    f"changed. To allow it, add that to {place}."
                )

    def _function(self, name: str) -> FunctionSettings:
        return self._config.functions.get(name, FunctionSettings())

    def _action(self, name: str) -> ActionSettings:
        return self._config.actions.get(name, ActionSettings())


def _not_allowed(plan: Plan, declared: Iterable[str], schema: Schema) -> list[str]:
    """A many-to-many link may change if it or both its types are declared, or its object goes."""
    allowed = {_what_changes(name, schema) for name in declared}
    deleted = {(each.type, each.key) for each in plan.changes if each.kind == "delete"}
    refused = {each.type for each in plan.changes if not each.is_link} - allowed
    for link, (key, target_key) in (link_of(each, schema) for each in plan.changes if each.is_link):
        ends = {(link.source.name, key), (link.target.name, target_key)}
        if not (str(link) in allowed or {name for name, _ in ends} <= allowed or ends & deleted):
            refused.add(f'OntologyLinkType({link.source.name}, "{link.api_name}")')
    return sorted(refused)


def _what_changes(declared: str, schema: Schema) -> str:
    """A link by foreign key changes the type that holds the key."""
    type_name, _, link_name = declared.partition(".")
    if not link_name:
        return type_name
    link = schema.type_named(type_name).link_named(link_name)
    return link.reference.holder.name if link.reference else str(link.principal)
