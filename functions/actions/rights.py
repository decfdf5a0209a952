"""Describes a user's grants in words, so that an agent need not learn them from refusals."""

from collections.abc import Iterator

from functions.actions.rules import Rules
from functions.loading.catalog import EXECUTE_WITH_EDITS
from ontology.errors import listing
from ontology.history.undoing.planning import UNDO
from ontology.plan import Plan
from ontology.schema.access import NOTHING, Access
from ontology.schema.model import Schema, TypeSchema


def rights_in(schema: Schema, access: Access) -> dict[str, str]:
    """Return a sentence for each type on what the user's code may do, or nothing for the owner."""
    return {each.name: _rights(each, access) for each in schema} if access.user else {}


def could_act(action: str, rules: Rules, access: Access) -> bool:
    """Return whether the action could do anything for this user, whose grants may allow no change.

    One that runs outside the sandbox can have effects of its own.
    """
    return rules.is_trusted(action) or any(
        access.writable(ability, type_schema, None, action) is not NOTHING
        for type_schema in rules.types_in_reach(action)
        for ability in ("create", "edit", "delete")
    )


def undo_warnings(plan: Plan, access: Access, schema: Schema) -> Iterator[str]:
    """Yield a warning if the plan deletes objects that the user could not create again."""
    lost = {
        each.type
        for each in plan.changes
        if each.kind == "delete"
        if each.target in plan.concealed
        or access.writable("create", schema.types[each.type], None, UNDO) is NOTHING
    }
    if lost:
        yield (
            f"You will not be able to undo this, since you may not create the deleted "
            f"{listing(sorted(lost))} objects again, with all their values. The owner can."
        )


def _rights(type_schema: TypeSchema, access: Access) -> str:
    def may(ability: str, name: str | None = None) -> bool:
        return access.writable(ability, type_schema, name, EXECUTE_WITH_EDITS) is not NOTHING

    shown = [each.name for each in access.shown(type_schema) if each is not type_schema.key]
    editable = [name for name in shown if may("edit", name)]
    verbs = ["read"]
    if may("create"):
        verbs.append("create")
    if editable:
        verbs.append("edit" if editable == shown else f"edit (only {', '.join(editable)})")
    if may("delete"):
        verbs.append("delete")
    return f"Your code may: {', '.join(verbs)}."
