"""`Grant`, which says what the users with a role may do with the objects of a type."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from ontology.errors import ProjectError, no_such

ABILITIES = ("read", "create", "edit", "delete")


@dataclass(frozen=True)
class Grant:
    """Permission for the users with one role to read or change the objects of a type.

    List grants in the type's `__access__`. A user may do only what a grant to one of their roles
    allows, and several grants add up. Grants never restrict the project's owner.

        __access__ = [
            Grant("sales", can=["read", "edit"], hide=["margin"],
                  where=lambda deal, user: deal.region == user.attributes["region"]),
            Grant("legal"),
        ]
    """

    role: str
    """The role that receives this grant."""
    _: KW_ONLY
    can: Sequence[str] = ABILITIES
    """What the role may do: any of "read", "create", "edit" and "delete". By default, all."""
    where: Callable[[Any, Any], Any] | None = None
    """A function that returns a filter for the objects covered. By default, all are covered.

    It receives the type's `object_type` and the user, who has a `name`, `roles` and `attributes`.
    If it asks for an attribute that the user lacks, the grant covers no objects.
    """
    hide: Sequence[str] = ()
    """The properties that this grant does not let users read or write. They read as None."""
    edit_only: Sequence[str] | None = None
    """The only properties and many-to-many links that may be set. By default, all may be."""
    via: Sequence[str] | None = None
    """The only actions through which this grant allows writes. By default, any action."""

    def __post_init__(self) -> None:
        for option in ("can", "hide", "edit_only", "via"):
            value = getattr(self, option)
            if isinstance(value, str):
                raise ProjectError(
                    f"A Grant's {option} must be a list: write {option}=[{value!r}]."
                )
        for ability in self.can:
            if ability not in ABILITIES:
                raise ProjectError(no_such("A Grant", "ability", ability, ABILITIES))
