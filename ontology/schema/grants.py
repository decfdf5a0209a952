"""What a role may do with the objects of a type."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from ontology.errors import ProjectError, no_such

ABILITIES = ("read", "create", "edit", "delete")


@dataclass(frozen=True)
class Grant:
    """An entry of a type's `__access__`. Grants bind users, never the project's owner."""

    role: str
    _: KW_ONLY
    can: Sequence[str] = ABILITIES
    where: Callable[[Any, Any], Any] | None = None
    hide: Sequence[str] = ()
    edit_only: Sequence[str] | None = None
    via: Sequence[str] | None = None

    def __post_init__(self) -> None:
        for option in ("can", "hide", "edit_only", "via"):
            if isinstance(value := getattr(self, option), str):
                raise ProjectError(f"A Grant's {option} is a list: write {option}=[{value!r}].")
        for ability in self.can:
            if ability not in ABILITIES:
                raise ProjectError(no_such("A Grant", "ability", ability, ABILITIES))
