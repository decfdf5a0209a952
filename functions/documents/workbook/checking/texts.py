"""Checks the text of cells."""

import re
from collections.abc import Iterator

from functions.documents.addresses import Address
from functions.documents.findings import Fault, Finding
from functions.documents.opc.checking.selecting import select
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element
from functions.documents.templates.checking import tags_in
from functions.documents.workbook.book import Book
from functions.documents.workbook.strings import LONGEST_TEXT, length_of, text_of

_TOO_LONG = Fault(
    "damage",
    "The text has {length:,} characters, counting an emoji as two, and a cell holds 32,767. "
    "Shorten it, or split it over several cells.",
)
_GUIDE_PAST_END = Fault(
    "damage",
    "A phonetic guide reaches past the end of the text. Remove the <rPh> elements of a text that "
    "you change, or use documents.set_cells.",
)
_ESCAPED_TWICE = Fault(
    "warning",
    "The text shows the code {subject}, which is what a character that was escaped twice looks "
    "like. If that is not meant, write the character itself, with documents.set_cells.",
)

_ESCAPE_OF_CONTROL = re.compile("_x00(?:[01][0-9A-F]|5F)_", re.IGNORECASE)
# Only a string like this can have a fault. XPath counts an emoji as one character.
_MAY_BE_FAULTY = (
    f"[x:rPh or contains(., '{{') or contains(., '_x') or string-length() > {LONGEST_TEXT // 2}]"
)


def check_string(string: Element, place: Address) -> Iterator[Finding]:
    """Find the faults of a shared or inline string."""
    text = text_of(string)
    yield from check_text(text, place)
    ends = [each.get(name, "") for each in string.iterfind("{*}rPh") for name in ("sb", "eb")]
    if any(not each.isdecimal() or float(each) > length_of(text) for each in ends):
        yield _GUIDE_PAST_END.at(place)


def check_text(text: str, place: Address) -> Iterator[Finding]:
    """Find text that is too long, was escaped twice, or holds a template tag."""
    if length_of(text) > LONGEST_TEXT:
        yield _TOO_LONG.at(place, length=length_of(text))
    if escape := _ESCAPE_OF_CONTROL.search(text):
        yield _ESCAPED_TWICE.at(place, subject=escape[0])
    yield from tags_in(text, place)


def faulty_strings(package: Package) -> dict[int, list[str]]:
    """Return what is wrong with each shared string that has a fault, by its index."""
    faults = {
        each: messages
        for part in package.related(package.main, "sharedStrings")
        for each in select(package.xml(part), f"x:si{_MAY_BE_FAULTY}")
        if (messages := [finding.message for finding in check_string(each, Address())])
    }
    strings = package.view(Book).strings if faults else []
    return {index: faults[each] for index, each in enumerate(strings) if each in faults}
