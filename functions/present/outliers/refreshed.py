"""Finds the changes of a refreshed proposal that a reviewer of the stale one has not seen."""

from collections.abc import Sequence

from functions.present.cards import Card
from functions.present.outliers import faults
from functions.present.outliers.series import Reason
from ontology.errors import listing
from ontology.plan import Difference
from ontology.store.planning.subjects import subject_of


def unseen_among(cards: Sequence[Card], differences: Sequence[Difference]) -> dict[int, Reason]:
    """Return how each such change differs, by its position. If most do, none stands out."""
    reasons = {}
    for difference in sorted(differences, key=lambda each: each.kind == "overwrites"):
        if difference.new and (reason := _reason_for(difference)):
            reasons[subject_of(difference.new)] = reason
    if not reasons:
        return {}
    found = {x.position: why for x in cards if (why := reasons.get(subject_of(x.change)))}
    return found if len(found) <= len(cards) / 2 else {}


def _reason_for(difference: Difference) -> Reason | None:
    if difference.old is None or difference.new is None:
        return Reason("", faults.NOT_AS_BEFORE, "the earlier proposal did not have this change")
    # A property that only the stale proposal set may be hidden from someone who sees all of this.
    own = difference.new.after or difference.new.before or {}
    if not (names := listing([name for name in difference.properties if name in own])):
        return None
    if difference.kind == "overwrites":
        words = f"{names}: someone has changed it since the earlier proposal, and that is lost"
        return Reason("", faults.OVERWRITES, words)
    return Reason("", faults.NOT_AS_BEFORE, f"{names}: not as in the earlier proposal")
