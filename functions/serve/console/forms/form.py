"""What the form of an action and the form that edits an object have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from functions.actions.operations import Operation
from functions.serve.console.forms.containers import Struct
from functions.serve.console.forms.draft import Draft
from ontology.errors import OntologyError
from ontology.media import Media

VALUES = "value"
"""The name of the struct that holds a form's fields."""


class OperationForm(ABC):
    """A form whose fields make an operation."""

    title: str
    address: str
    """Where it is sent."""
    has_own_page: bool = True
    """Whether opening that address shows it."""
    section: tuple[str, str]
    """The name and the address of the page that it belongs to."""
    fields: Struct
    paragraphs: Sequence[str] = ()
    """What it is for."""
    replaces: Media | None = None
    """The stored file that it would replace."""
    is_previewable: bool = True

    @abstractmethod
    def operation(self, draft: Draft) -> Operation:
        """Return what the draft asks for. That means nothing if the draft then has problems."""

    @abstractmethod
    def place(self, error: OntologyError, draft: Draft) -> bool:
        """Put an operation's error beside the fields that caused it. Return whether any did."""

    def press(self, draft: Draft, button: str) -> None:
        """Do what a field's own button says. Its value is the field's name, a colon and a word."""
        name, _, word = button.rpartition(":")
        if field := dict(self.fields.walk(draft, VALUES)).get(name):
            field.press(draft, name, word)
