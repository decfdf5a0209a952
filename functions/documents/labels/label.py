"""A label is text that is in no paragraph or cell, such as a picture's alternative text."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from lxml import etree

from functions.documents.addresses import Address
from functions.documents.opc.xml import Element
from functions.documents.workbook.strings import new_string

_CELL = etree.Element("{http://schemas.openxmlformats.org/spreadsheetml/2006/main}c")


@dataclass(eq=False)
class Label:
    locate: Callable[[], Address]
    """Returns its address, which takes time. `Labels` tells apart those that have the same."""
    string: Element
    """Its text in the form of a cell's string, so that what edits those can edit it."""
    store: Callable[[Element], None]
    """Writes a new string to the file."""
    finish: Callable[[], Iterable[str]] | None = None
    """Completes the storing of all the labels that have this function, and returns notes."""
    is_link: bool = False
    """Whether it is the address that a link leads to, which is not for reading or translating."""
    is_spelled_out: bool = False
    """Whether the link's text is that address too."""


def string_of(text: str) -> Element:
    """Return the string for a label with this text."""
    return new_string(_CELL, text)
