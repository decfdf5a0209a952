"""Finds the sheet that a caller means, and checks the names that a caller gives to sheets."""

import re
from collections.abc import Collection

from functions.documents.workbook.areas import sheet_name_error, unquoted
from functions.documents.workbook.book import Book
from ontology.errors import InvalidValue, brief, no_such

_UNPRINTABLE = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def existing_sheet(book: Book, name: object) -> str:
    """Return a worksheet's or chart sheet's name as the workbook spells it."""
    spellings = {each.casefold(): each for each in book.parts}
    if isinstance(name, str) and (found := spellings.get(unquoted(name).casefold())):
        return name if name in book.parts else found
    raise InvalidValue(no_such(book.package.label, "sheet", name, book.parts))


def check_new_name(name: object, others: Collection[str]) -> None:
    """Refuse a name that Excel would not accept for a sheet beside these others."""
    if not isinstance(name, str):
        raise InvalidValue(f"A sheet's name must be a string, not {brief(name)}.")
    if error := sheet_name_error(name):
        raise InvalidValue(f"The sheet name {brief(name)} {error}.")
    if character := _UNPRINTABLE.search(name):
        raise InvalidValue(f"The sheet name {name!r} holds {character[0]!r}. Leave that out.")
    if name.casefold() == "history":
        raise InvalidValue(f"Excel reserves the sheet name {name!r}. Choose another.")
    for other in others:
        if other.casefold() == name.casefold():
            raise InvalidValue(
                f"There is a sheet {other!r} already, and names must differ by more than case. "
                "Choose another name, or first use rename_sheet or delete_sheet on that sheet."
            )
