"""Tells quickly whether a user's roles and grants would let them undo an action."""

from dataclasses import replace

import sqlalchemy as sa

from functions.actions.rules import Rules
from ontology.errors import OntologyError
from ontology.history.entries import Entry
from ontology.history.log import Log
from ontology.history.stored_entries import stored_changes
from ontology.history.undoing.obstacles import still_declared
from ontology.history.undoing.planning import INVERSE, UNDO
from ontology.history.undoing.state import actions_of, sees_every_change, undo_state
from ontology.history.visibility import through_grants
from ontology.plan import Change, Plan
from ontology.schema.access import NOTHING
from ontology.store.db.tables import actions, changes
from ontology.store.planning.permissions import Permissions
from ontology.store.read.reader import Reader

# A large entry is judged by a sample, which keeps its page quick. Its preview checks all of it.
_MOST_CHANGES = 200
_MOST_ACTIONS = 20


def may_undo(entry: Entry, rules: Rules, reader: Reader) -> bool:
    """Return whether an entry is applied and not undone, and the user may take it back.

    Later changes are not looked for. A batch needs only one action that the user may take back.
    """
    if entry.status != "applied" or entry.undone == "undone":
        return False
    is_batch = entry.batch == entry.id
    query = actions_of(entry, actions.c.number).limit(_MOST_ACTIONS)
    if entry.undone:
        remaining = undo_state(Log(reader), entry).remaining[:_MOST_ACTIONS]
        query = sa.select(actions.c.number).where(actions.c.id.in_(remaining))
    if not any(_may_reverse(number, rules, reader) for (number,) in reader.rows(query)):
        return False
    user = reader.access.user
    is_own_batch = is_batch and user is not None and user.name == entry.user
    return is_own_batch or sees_every_change(entry, reader)


def _may_reverse(number: int, rules: Rules, reader: Reader) -> bool:
    sample = stored_changes(reader, number, changes.c.position < _MOST_CHANGES)
    if len(through_grants(sample, reader, number)) < len(sample):
        return False
    try:
        plan = _reverse_of(still_declared(sample, reader), reader)
        rules.check_plan(plan)
        rules.check_approvable(rules.approvers(plan))
        Permissions(reader, UNDO).check_before(plan)
    except OntologyError:
        return False
    return all(_may_create(each, reader) for each in plan.changes if each.kind == "create")


def _reverse_of(made: list[Change], reader: Reader) -> Plan:
    """Return the reverse of some changes, as a plan that serves only to check rights."""
    types = reader.schema.types
    reverse = [replace(x, kind=INVERSE[x.kind], before=x.after, after=x.before) for x in made]
    automatic = {x.target: {p.name for p in types[x.type].onupdate_properties} for x in made}
    return Plan(UNDO, reverse, automatic=automatic)


def _may_create(change: Change, reader: Reader) -> bool:
    type_schema = reader.schema.types[change.type]
    given = (name for name, value in (change.after or {}).items() if value is not None)
    rights = (reader.access.writable("create", type_schema, x, UNDO) for x in (None, *given))
    return all(each is not NOTHING for each in rights)
