"""Decides whether a user may approve a proposal, and whether anyone could."""

from collections.abc import Collection

from functions.folders import FILENAME
from functions.loading.config import OWNER, Config
from ontology.errors import Refused
from ontology.store.records.proposals import Approvers


def qualifies(roles: Collection[str], approvers: Approvers) -> bool:
    """Return whether a user with these roles holds a role from each set of approvers."""
    return all(any(role in roles for role in required) for required in approvers)


def check_approvable(config: Config, submitter: str | None, approvers: Approvers) -> None:
    """Raise `Refused` if nobody could approve this submitter's proposal.

    The owner can approve any user's proposal. In a project with users, the owner's own proposal
    needs a user who has the roles to approve it.
    """
    if not approvers or not config.users or submitter not in (None, OWNER):
        return
    if not any(qualifies(user.roles, approvers) for user in config.users.values()):
        raise Refused(
            "Nobody could approve this proposal, so it was not made. In a project with users, "
            "nobody approves their own proposal, and no user has the roles that this one needs. "
            "Propose it as a user, with --as USER or "
            f"project.as_user(name), or check `approvers` and `roles` in {FILENAME}."
        )


def check_may_propose(config: Config, submitter: str | None) -> None:
    """Raise `Refused` if this submitter cannot turn ordinary actions into proposals."""
    check_approvable(config, submitter, [[OWNER]])
