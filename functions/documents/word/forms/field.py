"""A field of a form, whether it is a content control or a legacy form field."""

from abc import ABC, abstractmethod
from datetime import date
from typing import Literal

from functions.documents.addresses import Address
from functions.documents.opc.xml import Element
from functions.documents.paragraphs.story import Story


class Picture(bytes):
    """The bytes of an image, which print as a short phrase."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"<a picture of {len(self):,} bytes>"

    __str__ = __repr__


Kind = Literal["text", "number", "date", "tick box", "drop-down list", "combo box", "picture"]
Value = str | bool | int | float | date | Picture | None


class FormField(ABC):
    """A field as it was when it was read. After `write`, read the form again."""

    kind: Kind

    def __init__(self, story: Story, element: Element) -> None:
        self.story = story
        self.element = element
        """Its `w:sdt`, or its first `w:fldChar`."""

    @property
    def start(self) -> Element:
        """Where its text starts: its first paragraph, or an element inside one."""
        return self.element

    @property
    def address(self) -> Address:
        return self.story.address_of(self.start)

    @property
    @abstractmethod
    def names(self) -> list[str]:
        """The names that its author gave it, the best first. There may be none."""

    @property
    @abstractmethod
    def value(self) -> Value:
        """What it holds now. That is None if it is empty or shows its prompt."""

    @property
    @abstractmethod
    def is_locked(self) -> bool:
        """Whether Word lets nobody type in it."""

    @property
    @abstractmethod
    def details(self) -> list[str]:
        """Phrases for what else someone who fills it in should know, such as its choices."""

    @property
    @abstractmethod
    def markup(self) -> list[Element]:
        """The elements that `write` can change or add."""

    @abstractmethod
    def checked(self, given: object) -> Value:
        """Return a caller's value as `value` would give it. Raise `Unsuitable` if it cannot."""

    @abstractmethod
    def write(self, value: Value) -> list[str]:
        """Show a value that `checked` returned. Return remarks, which follow the field's name."""

    def follow(self, leader: "FormField", value: Value) -> None:
        """Show the value that was just written to another place of the same field."""
        self.write(value)
