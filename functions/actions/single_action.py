"""Approves, rejects or undoes one recorded action or proposal."""

from dataclasses import dataclass

from functions.actions.approval import Approver
from functions.actions.operations import Undo
from functions.actions.runner import Runner
from functions.actions.submission import SubmitOptions, preview, submit
from ontology.errors import OntologyError
from ontology.history.entries import Entry
from ontology.plan import Plan, Receipt


@dataclass(frozen=True)
class SingleAction:
    """The action or proposal with this id. `WholeBatch` has the same methods, for a batch."""

    id: str
    approver: Approver
    runner: Runner

    def approve(self, anyway: bool) -> Receipt:
        return self.approver.approve(self.id, anyway)

    def reject(self, reason: str) -> None:
        self.approver.reject(self.id, reason)

    def obstacle(self, entry: Entry) -> OntologyError | None:
        """Return the error that approving the proposal now would raise, or None."""
        return self.approver.obstacle(entry.id)

    def preview_undo(self) -> Plan:
        return preview(self.runner, Undo(self.id))

    def undo(self, options: SubmitOptions) -> Receipt:
        return submit(self.runner, Undo(self.id), options)
