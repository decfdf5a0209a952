"""Approves, rejects or undoes one recorded action or proposal."""

from collections.abc import Sequence
from dataclasses import dataclass

from functions.actions.approval import ApproveOptions, Approver
from functions.actions.leaving_out import remainder_of
from functions.actions.operations import Undo
from functions.actions.runner import Runner
from functions.actions.submission import SubmitOptions, submit
from functions.actions.undo_forecast import UndoForecast, forecast_of_action
from ontology.errors import OntologyError
from ontology.history.entries import Entry
from ontology.plan import Change, Plan, Receipt
from ontology.store.planning.subjects import Subject


@dataclass(frozen=True)
class SingleAction:
    """The action or proposal with this id. `WholeBatch` has the same methods, for a batch."""

    id: str
    approver: Approver
    runner: Runner

    def approve(self, options: ApproveOptions) -> Receipt:
        return self.approver.approve(self.id, options)

    def left_out_by(self, chosen: Sequence[Subject]) -> list[Change]:
        """Return the changes that an approval without the chosen objects would not apply."""
        _, plan = self.approver.approvable(self.id)
        return remainder_of(self.id, plan, chosen, self.approver.store.live)[1]

    def reject(self, reason: str) -> None:
        self.approver.reject([self.id], reason)

    def obstacle(self, entry: Entry) -> OntologyError | None:
        """Return the error that approving the proposal now would raise, or None."""
        return self.approver.obstacle(entry.id)

    def preview_undo(self) -> Plan:
        return self.forecast_undo().as_plan(is_batch=False)

    def forecast_undo(self) -> UndoForecast:
        return forecast_of_action(self.runner, self.id)

    def undo(self, options: SubmitOptions) -> Receipt:
        return submit(self.runner, Undo(self.id), options)
