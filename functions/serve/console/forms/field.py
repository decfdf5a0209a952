"""What all the fields of a form have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from functions.present.titles import label_of
from functions.serve.console.forms.draft import Draft


@dataclass(frozen=True, kw_only=True)
class Field(ABC):
    """Turns a value, as JSON data, into the entries of a draft, and back."""

    widget: ClassVar[str]
    """The macro in fields.html that shows it."""
    nullable: bool = False
    """Whether it may be left blank, for None."""

    @abstractmethod
    def write(self, draft: Draft, name: str, value: Any) -> None:
        """Fill the field in. None leaves it blank."""

    @abstractmethod
    def read(self, draft: Draft, name: str) -> Any:
        """Return the field's value. If it has none, record the problem in the draft."""

    def walk(self, draft: Draft, name: str) -> Iterator[tuple[str, "Field"]]:
        """Yield this field and each one inside it, with their names."""
        yield name, self

    def press(self, draft: Draft, name: str, button: str) -> None:  # noqa: B027
        """Do what one of the field's own buttons says."""

    def _missing(self, draft: Draft, name: str, problem: str) -> Any:
        """Return None for a blank field, and record the problem unless it may be blank."""
        if not self.nullable:
            draft.complain(name, problem)

    def _write_emptiness(self, draft: Draft, name: str, value: Any) -> None:
        """Tick the box that tells an empty text, list or map from None, if the value is one."""
        if value in ("", [], {}):
            draft.put(f"{name}~empty", "yes")

    def _unless_blank(self, draft: Draft, name: str, items: Any) -> Any:
        """Return a list or a map, or None if it is empty and that box is not ticked."""
        return items if items or not self.nullable or draft.text(f"{name}~empty") else None


@dataclass(frozen=True)
class Member:
    """A named field: a parameter, a property, or a field of a struct."""

    name: str
    field: Field
    description: str = ""
    default: Any = None
    """What it is filled in with, as JSON data."""
    has_default: bool = False
    """Whether it may be left out, even if its default cannot be shown."""
    takes_none: bool = False

    @property
    def label(self) -> str:
        return label_of(self.name)
