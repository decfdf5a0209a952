"""What `@function` and `ontofn.toml` allow each action."""

from functions.loading.catalog import Catalog
from functions.loading.config import FILENAME, ActionSettings, Config, FunctionSettings
from ontology.errors import LimitExceeded, Refused, listing
from ontology.store.plan import Plan


class Rules:
    def __init__(self, config: Config, catalog: Catalog) -> None:
        self._config = config
        self._catalog = catalog

    def is_trusted(self, name: str) -> bool:
        """Whether it runs in the host. It may then have side effects, so it is never rerun."""
        return not self._function(name).sandbox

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
        touched = {change.type for change in plan.changes}
        for place, allowed in declarations.items():
            if allowed is not None and (others := sorted(touched.difference(allowed))):
                raise Refused(
                    f"{plan.action} may edit only {listing(sorted(allowed), 20) or 'nothing'}, but "
                    f"would change {listing(others)}, directly or by a cascade. Nothing was "
                    f"changed. To allow it, add the type to {place}."
                )

    def _function(self, name: str) -> FunctionSettings:
        return self._config.functions.get(name, FunctionSettings())

    def _action(self, name: str) -> ActionSettings:
        return self._config.actions.get(name, ActionSettings())
