"""Edits a workbook through openpyxl and `reapply`, and looks at the outcome."""

import warnings

from lxml import etree

from functions import documents
from office_files import parts
from workbooks import SHEET, loaded


def reapplied(file, edit, **options):
    """Return a file after `edit(book, first_sheet)`, which must leave it with no new problem."""
    with warnings.catch_warnings(action="ignore"):
        book = loaded(file, **options)
    edit(book, book.worksheets[0])
    edited = documents.reapply(file, book)
    known = {each.message for each in documents.check(file)}
    new = [each for each in documents.check(edited) if each.message not in known]
    assert not new, new
    return edited


def read_back(file):
    """Return a file as an openpyxl workbook, with no warnings of what openpyxl leaves out."""
    with warnings.catch_warnings(action="ignore"):
        return loaded(file)


def elements(file, name, part=SHEET):
    """Return the elements of a part that have this local name."""
    return list(etree.fromstring(parts(getattr(file, "data", file))[part]).iter(f"{{*}}{name}"))


def changed_parts(before, after):
    """Return the names of the parts that were added, removed or rewritten."""
    old, new = parts(before), parts(after.data)
    return {name for name in old | new if old.get(name) != new.get(name)}
