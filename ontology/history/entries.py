"""What the log says of one action, one proposal, or one batch of them."""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime

from ontology.errors import counted
from ontology.plan import Change, FileDiff, Receipt, Values
from ontology.store.records.proposals import Approvers, Status


@dataclass(frozen=True)
class Entry:
    """An applied action, or a proposal. `user` and `decided_by` are None for the owner."""

    id: str
    status: Status
    action: str
    user: str | None
    at: datetime
    counts: dict[str, int]
    """Of the changes of each kind."""
    changes: list[Change] = field(default_factory=list)
    approvers: Approvers = ()
    decided_by: str | None = None
    reason: str | None = None
    batch: str | None = None
    """The id of the batch that it is a part of. A whole batch has its own id here."""
    # These are None except for the submitter, the owner, and approvers who see every change.
    parameters: Values | None = None
    code: str | None = None
    output: str | None = None
    warnings: list[str] | None = None
    diffs: list[FileDiff] | None = None

    def receipt(self) -> Receipt:
        warnings = [f"It was rejected: {self.reason}"] if self.reason else self.warnings or []
        return Receipt(
            self.id,
            self.status,
            self.action,
            self.changes,
            warnings,
            self.output or "",
            self.diffs or [],
        )


def counts_of(changes: list[Change]) -> dict[str, int]:
    return dict(Counter(change.kind for change in changes))


def merged(batch: str, parts: list[Entry], parameters: Values, left_out: int) -> Entry:
    """While any of a batch waits it shows only that, which is what an approval would apply."""
    statuses = {each.status for each in parts}
    status = next(each for each in ("proposed", "applied", "rejected") if each in statuses)
    shown = [each for each in parts if each.status == status]
    changes = [change for each in shown for change in each.changes]
    whole = replace(shown[0], id=batch, batch=batch, changes=changes, counts=counts_of(changes))
    if any(each.parameters is None for each in shown):
        hidden = dict.fromkeys(("parameters", "code", "output", "warnings", "diffs", "reason"))
        return replace(whole, **hidden)  # type: ignore[arg-type]
    warnings = [warning for each in shown for warning in each.warnings or ()]
    if others := left_out + len(parts) - len(shown):
        warnings.append(f"This leaves out {counted(others, 'object')} of the batch, not {status}.")
    return replace(
        whole,
        parameters=parameters,
        output="".join(each.output or "" for each in shown),
        warnings=warnings,
        diffs=[diff for each in shown for diff in each.diffs or ()],
    )
