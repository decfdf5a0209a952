"""What an undo would do: how much it takes back, what it cannot, and who must approve it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from functions.actions.operations import Undo
from functions.actions.runner import Runner
from functions.actions.submission import preview
from functions.present.approvers import describe_approvers
from ontology.errors import OUTAGES, OntologyError, counted
from ontology.history.undoing.outlooks import Outlook, outlooks
from ontology.history.undoing.planning import UNDO, reason_for
from ontology.plan import Plan
from ontology.store.records.proposals import Approvers

MOST_PLANNED = 100
"""How many of a batch's undos are planned in full. The rest are judged by their values."""
_MOST_SHOWN_WITH_FILES = 3
_MOST_WARNINGS = 200


@dataclass(frozen=True)
class UndoForecast:
    """The preview of an undo. Only a batch's has more than one action, or any that is blocked."""

    plan: Plan
    """The changes of the actions that are shown."""
    approvers: Approvers
    total: int = 1
    """The number of actions that are not undone yet."""
    shown: int = 1
    blocked: list[Outlook] = field(default_factory=list)
    """The actions that cannot be undone."""
    unchecked: int = 0
    """The number of other actions that may still turn out to be blocked."""

    @property
    def possible(self) -> int:
        return self.total - len(self.blocked)

    def as_plan(self, *, is_batch: bool) -> Plan:
        """Return the plan, with the rest of the forecast in its warnings."""
        notes = self._batch_notes() if is_batch else []
        if self.approvers:
            notes.append(f"This undo needs approval by {describe_approvers(self.approvers)}.")
        return replace(self.plan, warnings=[*notes, *self.plan.warnings])

    def _batch_notes(self) -> list[str]:
        outcome = f"{'Up to ' if self.unchecked else ''}{self.possible:,} would be undone"
        notes = [f"This shows {self.shown} of the batch's {counted(self.total, 'action')}."]
        notes.append(
            f"{outcome}, and {len(self.blocked):,} cannot be." if self.blocked else f"{outcome}."
        )
        notes += [f"{x.id} cannot be undone. {x.obstacle}" for x in self.blocked[:_MOST_WARNINGS]]
        if more := len(self.blocked[_MOST_WARNINGS:]):
            notes.append(f"And {more:,} more.")
        return notes


def forecast_of_action(runner: Runner, id: str) -> UndoForecast:
    """Return the forecast for one action, or raise the error that its undo would."""
    plan = preview(runner, Undo(id))
    return UndoForecast(plan, runner.rules.approvers(plan))


def forecast_of_batch(runner: Runner, ids: Sequence[str], most_shown: int) -> UndoForecast:
    """Return the forecast for these actions, if they are undone one at a time, in this order."""
    with runner.store.snapshot(bulk=True) as snapshot:
        foreseen = {each.id: each for each in outlooks(ids, snapshot)}
    if any(each.has_files for each in foreseen.values()):  # Comparing files is slow.
        most_shown = min(most_shown, _MOST_SHOWN_WITH_FILES)
    plans = {}
    for outlook in _worth_planning([*foreseen.values()], most_shown):
        obstacle = None
        try:
            plans[outlook.id] = preview(runner, Undo(outlook.id))
        except OUTAGES:
            raise
        except OntologyError as error:
            obstacle = reason_for(error)
        foreseen[outlook.id] = replace(outlook, obstacle=obstacle, is_doubtful=False)
    shown = [plans[id] for id in ids if id in plans][:most_shown]
    approvers = {tuple(roles) for plan in plans.values() for roles in runner.rules.approvers(plan)}
    return UndoForecast(
        Plan.joined(UNDO, shown),
        sorted(map(list, approvers)),
        total=len(ids),
        shown=len(shown),
        blocked=[x for x in foreseen.values() if x.obstacle and not x.is_doubtful],
        unchecked=sum(each.is_doubtful for each in foreseen.values()),
    )


def _worth_planning(foreseen: list[Outlook], most_shown: int) -> list[Outlook]:
    """Return the undos to plan in full: those to show, and those that a plan says more about."""
    free = [each for each in foreseen if not each.is_chained]
    clear = [each for each in free if not each.obstacle]
    blocked = [each for each in free if each.obstacle]
    doubtful = [each for each in clear[most_shown:] if each.is_doubtful]
    return clear[:most_shown] + (blocked + doubtful)[:MOST_PLANNED]
