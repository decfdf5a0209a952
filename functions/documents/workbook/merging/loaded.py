"""A workbook as openpyxl has it, and as openpyxl saves it."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO

import openpyxl
from lxml import etree
from openpyxl.styles.styleable import StyleableObject
from openpyxl.worksheet.worksheet import Worksheet

from functions.documents.errors import CannotEdit
from functions.documents.opc.package import Package
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.styles import Aspects
from ontology.errors import OntologyError

_ASPECTS = ("font", "fill", "border", "alignment", "protection")


@dataclass(frozen=True)
class Loaded:
    """One saved workbook, as both openpyxl and `Book` read it."""

    workbook: openpyxl.Workbook
    book: Book
    picture_counts: dict[str, int]

    @classmethod
    def of_file(cls, data: bytes) -> "Loaded":
        book = Book(Package(data))
        return cls(workbook := load(data), book, _picture_counts(workbook))

    @classmethod
    def of_workbook(cls, workbook: openpyxl.Workbook) -> "Loaded":
        """Save a workbook and load it again. The one that is passed in stays usable."""
        data = _saved_without_pictures(workbook)
        return cls(load(data), Book(Package(data)), _picture_counts(workbook))

    @cached_property
    def sheets(self) -> dict[str, Worksheet]:
        return {each.title: each for each in self.workbook.worksheets}


def load(data: bytes) -> openpyxl.Workbook:
    """Return a file as openpyxl loads it, with no warnings of what openpyxl leaves out."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return openpyxl.load_workbook(BytesIO(data))
    except (OntologyError, MemoryError):
        raise
    except Exception as error:  # It has no error of its own for a file that it cannot read.
        raise CannotEdit(
            f"openpyxl cannot load this workbook ({error.__cause__ or error}). Use set_cells, "
            "append_rows or replace."
        ) from None


def look_of(styled: StyleableObject) -> Aspects:
    """Return the aspects of the style of a cell, a row or a column."""
    aspects = {name: etree.tostring(getattr(styled, name).to_tree()) for name in _ASPECTS}
    return {"numFmt": styled.number_format, **aspects}


def _picture_counts(workbook: openpyxl.Workbook) -> dict[str, int]:
    return {each.title: len(each._images) for each in workbook.worksheets}


def _saved_without_pictures(workbook: openpyxl.Workbook) -> bytes:
    """Save a workbook. openpyxl fails on some pictures, such as WebP, and saves any only once."""
    pictures = [(each, each._images) for each in workbook.worksheets]
    try:
        for sheet, _ in pictures:
            sheet._images = []
        with warnings.catch_warnings(action="ignore"):
            workbook.save(buffer := BytesIO())
    except (ValueError, TypeError, LookupError, OverflowError) as error:
        raise CannotEdit(
            f"openpyxl cannot save this workbook ({error}). Correct that, or use set_cells."
        ) from None
    finally:
        for sheet, images in pictures:
            sheet._images = images
    return buffer.getvalue()
