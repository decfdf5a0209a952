"""The texts that `find` and `replace` only tell of: a file's properties and its sheets' names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from functions.documents.labels.properties import properties_of
from functions.documents.opc.package import Package
from functions.documents.workbook.book import Book
from functions.documents.workbook.strings import text_of
from ontology.errors import brief


class Metadata(NamedTuple):
    """A property, or the name of a sheet."""

    address: str
    text: str
    is_sheet: bool = False

    def __str__(self) -> str:
        place = "the name of a sheet" if self.is_sheet else f'"{self.address}"'
        return f"{place} ({brief(self.text)})"

    def call_to_set(self, new: str | None = None) -> str:
        """Return the call that gives it a new text."""
        value = "new" if new is None else repr(new)
        if self.is_sheet:
            return f"rename_sheet(file, {self.text!r}, {value})"
        return f"set_text(file, {{{self.address!r}: {value}}})"


def metadata_of(package: Package) -> Iterator[Metadata]:
    """Yield each property that has text, and each sheet's name."""
    for label in properties_of(package):
        if text := text_of(label.string):
            yield Metadata(str(label.locate()), text)
    for name in package.view(Book).sheets if package.kind == "workbook" else ():
        yield Metadata(name, name, is_sheet=True)


def notes_on_metadata(package: Package, pattern: re.Pattern[str]) -> Iterator[str]:
    """Yield a note for each property or sheet's name that a search matches."""
    for each in metadata_of(package):
        if any(match[0] for match in pattern.finditer(each.text)):
            yield f"It is in {each}, which replace leaves. Use {each.call_to_set()}."
