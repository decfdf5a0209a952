"""Commits what a person saw in a preview, and nothing else."""

import hashlib
import json
from typing import Any

from functions.actions.operations import Operation
from functions.actions.runner import Runner
from functions.present.json_data import to_json_data
from ontology.errors import Conflict
from ontology.plan import Plan


class Previewed(Operation):
    """Commit an operation's preview, whose plan has this `fingerprint_of`.

    Without that plan, as on another server, the operation is planned again. It raises `Conflict`
    unless it then makes the same changes.
    """

    def __init__(self, operation: Operation, fingerprint: str, plan: Plan | None) -> None:
        self.action = operation.action
        self._operation = operation
        self._fingerprint = fingerprint
        self._plan = plan

    def check(self, runner: Runner, *, is_preview: bool) -> None:
        self._operation.check(runner, is_preview=True)

    def plan(self, runner: Runner) -> Plan:
        plan = self._plan or self._operation.plan(runner)
        if fingerprint_of(plan) != self._fingerprint:
            raise Conflict("The action no longer does what its preview showed. Preview it again.")
        return plan

    def identities(self) -> list[Any]:
        return self._operation.identities()

    def is_repeatable(self, runner: Runner) -> bool:
        return False


def fingerprint_of(plan: Plan) -> str:
    """Return a digest of a plan's action, changes and warnings, as its user sees them."""
    shown = to_json_data([plan.action, plan.changes, plan.warnings])
    return hashlib.sha256(json.dumps(shown).encode()).hexdigest()
