"""Refuses a plan for what the diffs of its files show."""

from functions.documents.formats import kind_by_name
from functions.loading.catalog import BUILT_IN_ACTIONS
from ontology.errors import InvalidEdits, Refused, listing
from ontology.file_warnings import label_of, loss_warning
from ontology.plan import Plan


def check_files(plan: Plan, on_loss: str) -> None:
    """Raise `InvalidEdits` if the action's code has damaged a file, or `Refused` for a loss."""
    losses = [] if on_loss == "warn" else _losses(plan, on_loss)
    if damage := _damage(plan):
        refusal = (
            "Nothing was changed, since a file would not open, or may need a repair, in Office. "
            f"{listing(damage, 10, ' ')} Code can find damage before it stores a file, with "
            "documents.check(file)."
        )
        # A loss may name the cause of the damage, such as why a repair failed.
        raise InvalidEdits(f"{refusal} {listing(losses, separator=' ')}" if losses else refusal)
    if losses:
        raise Refused(
            f"{listing(losses, separator=' ')} Nothing was changed, since [actions.{plan.action}] "
            f'has on_loss = "{on_loss}".'
        )


def _damage(plan: Plan) -> list[str]:
    return [
        f"{label_of(diff)}, {each.address}: {each.message}"
        for diff in plan.diffs
        for each in diff.problems
        if each.by_code
    ]


def _losses(plan: Plan, on_loss: str) -> list[str]:
    """Describe each file that drops something or, since code made it, may do so unseen."""
    lossy = [x for x in plan.diffs if x.losses and not (x.is_loss_allowed and on_loss == "repair")]
    losses = [loss_warning(each) for each in lossy]
    if plan.action not in BUILT_IN_ACTIONS:
        losses += [
            f"{label_of(each)} could not be compared, so what it drops is unknown. {each.failure}"
            for each in plan.diffs
            if each.failure and not each.is_new and kind_by_name(each.filename)
        ]
    return losses
