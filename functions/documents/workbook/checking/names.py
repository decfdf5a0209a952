"""Checks a workbook's list of sheets, and its defined names."""

import re
from collections.abc import Iterator

from functions.documents.addresses import WHOLE_FILE, Address, Named
from functions.documents.findings import Fault, Finding, Version, repeats
from functions.documents.templates.checking import tags_in
from functions.documents.workbook.areas import Sheet
from functions.documents.workbook.book import Book
from functions.documents.workbook.checking.formulas import FormulaChecker
from functions.documents.workbook.formulas.tokens import Kind, tokenize
from functions.documents.workbook.strings import length_of, unescaped

_LONG_SHEET_NAME = Fault(
    "damage", "The sheet's name has {length} characters, and Excel allows 31. Shorten it."
)
_BAD_SHEET_NAME = Fault(
    "damage",
    "A sheet's name may not be empty, hold any of \\ / ? * [ ] :, or start or end with '. "
    "Rename it.",
)
_REPEATED_SHEET = Fault("damage", "Another sheet has the same {subject}. Give this one its own.")
_NO_VISIBLE_SHEET = Fault("damage", "The workbook has no visible sheet. Leave one sheet visible.")
_NO_SHEET_PART = Fault("damage", "The sheet has no r:id. Give it the relationship of its part.")
BAD_NAME = Fault(
    "damage",
    "{subject!r} cannot be a name. Start it with a letter or _, use only letters, digits, _ and "
    "full stops, and do not make it look like a cell, such as Q1 or R2C3.",
)
_REPEATED_NAME = Fault("damage", "The name {subject!r} is defined twice. Remove or rename one.")
_NO_SUCH_SHEET = Fault(
    "damage",
    "The name belongs to sheet number {index}, counting from 0, which does not exist. Correct its "
    "localSheetId, or remove the name.",
)

_LONGEST_SHEET_NAME, _LONGEST_NAME = 31, 255
_NOT_IN_SHEET_NAME = re.compile(r"[\\/?*\[\]:]|^'|'$|^$")
_LIKE_R1C1 = re.compile(r"R\d*(C\d*)?|C\d*", re.IGNORECASE)


def check_sheet_list(version: Version) -> Iterator[Finding]:
    """Find sheets with impossible or repeated names and ids, and a workbook with none to show."""
    package = version.package
    entries = package.xml(package.main).findall("{*}sheets/{*}sheet")
    names = {each: unescaped(each.get("name", "")) for each in entries}
    places = {each: Address.of(Sheet(name)) for each, name in names.items()}
    link = package.relationship_attribute("id")
    for entry, name in names.items():
        if length_of(name) > _LONGEST_SHEET_NAME:
            yield _LONG_SHEET_NAME.at(places[entry], length=length_of(name))
        if _NOT_IN_SHEET_NAME.search(name):
            yield _BAD_SHEET_NAME.at(places[entry])
        yield from tags_in(name, places[entry], where=" its name")
        if entry.get(link) is None:
            yield _NO_SHEET_PART.at(places[entry])
    for noun, attribute in (("name", "name"), ("sheetId", "sheetId"), ("relationship", link)):
        values = {each: each.get(attribute, "").lower() or None for each in entries}
        for entry in repeats(entries, values.get):
            yield _REPEATED_SHEET.at(places[entry], subject=noun)
    if all(each.get("state", "visible") != "visible" for each in entries):
        yield _NO_VISIBLE_SHEET.at(WHOLE_FILE)


def check_names(version: Version) -> Iterator[Finding]:
    """Find defined names that are impossible or repeated, and the faults of their formulas."""
    names = version.package.view(Book).names
    formulas = version.package.view(FormulaChecker)
    for name, sheet, formula, element in names:
        place = _address_of(name, sheet)
        if not is_valid_name(name):
            yield BAD_NAME.at(place, subject=name)
        if sheet is None and (index := element.get("localSheetId")) is not None:
            yield _NO_SUCH_SHEET.at(place, index=index)
        if formula:
            what = "built-in name's formula" if name.startswith("_xlnm.") else "formula"
            yield from formulas.check(element.text or "", None, place, what)
    own = (
        each for each in names if each.name != "_xlnm._FilterDatabase"
    )  # LibreOffice repeats it.
    for each in repeats(own, lambda x: (x.name.lower(), x.element.get("localSheetId"))):
        yield _REPEATED_NAME.at(_address_of(each.name, each.sheet), subject=each.name)


def is_valid_name(name: str) -> bool:
    """Return whether Excel accepts this as a defined name or a table's name."""
    name = re.sub(r"[^\x00-\x7f]", "_", name)  # Old workbooks have names with all sorts of those.
    is_one_name = [each.kind for each in tokenize(name)] == [Kind.NAME] and "!" not in name
    return is_one_name and len(name) <= _LONGEST_NAME and not _LIKE_R1C1.fullmatch(name)


def _address_of(name: str, sheet: str | None) -> Address:
    step = Named("name", name)
    return Address.of(step) if sheet is None else Address.of(Sheet(sheet), step)
