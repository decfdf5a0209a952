"""Says in words who may approve a proposal."""

from functions.loading.config import OWNER
from ontology.store.records.proposals import Approvers


def describe_approvers(approvers: Approvers) -> str:
    """Return who may approve, as in "someone with the role legal or finance"."""
    if all([*roles] == [OWNER] for roles in approvers):
        return "the owner"
    return "someone with the role " + ", and also ".join(" or ".join(each) for each in approvers)
