"""Loads and saves with openpyxl, to get the base and the edited version of a merge."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from copy import copy, deepcopy
from functools import cached_property
from io import BytesIO
from zipfile import ZipFile

import openpyxl
from openpyxl.drawing.image import Image
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter
from PIL import Image as pillow

from functions.documents.errors import CannotEdit
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import ROOT
from functions.documents.workbook.book import Book
from ontology.errors import OntologyError

_STORED_AS_THEY_ARE = ("gif", "jpeg", "png")
_APPLICATION = f"Openpyxl {openpyxl.__version__.rpartition('.')[0]}".encode()


def saved_versions(original: bytes, edited: openpyxl.Workbook | bytes) -> tuple[Book, Book]:
    """Return the original as openpyxl saves it untouched, and the edited workbook as saved."""
    if isinstance(edited, bytes):
        package = Package(edited)
        if _is_saved_by_openpyxl(package):
            book = _as_book(package)
            return _base_for(book, original), book
        edited = _load(edited, keep_vba=bool(package.related(package.main, "vbaProject")))
    if edited.read_only:
        raise CannotEdit(
            "The workbook was loaded with read_only=True, so nothing in it can have been changed. "
            "Load it without that."
        )
    book = _as_book(Package(_saved(edited, original)))
    return _base_for(book, original), book


def _base_for(edited: Book, original: bytes) -> Book:
    """Load and save the original with the options that the edited version was loaded with."""
    package = edited.package
    workbook = _load(
        original,
        keep_vba=any(each.type == "vbaProject" for each in package.relationships(package.main)),
        keep_links=bool(package.related(package.main, "externalLink")),
        rich_text=any(b"<is><r>" in package.read(edited.parts[each]) for each in edited.sheets),
    )
    return _as_book(Package(_saved(workbook, original)))


def _is_saved_by_openpyxl(package: Package) -> bool:
    parts = package.related(ROOT, "extended-properties")
    return package.kind == "workbook" and any(_APPLICATION in package.read(x) for x in parts)


def _as_book(package: Package) -> Book:
    """Read what openpyxl saved. It leaves out chart sheets when it numbers a name's sheet."""
    book = package.view(Book)
    if len(book.sheets) < len(book.parts):
        indexes = [str(index) for index, name in enumerate(book.parts) if name in book.sheets]
        for name in package.changed(package.main).iterfind("{*}definedNames/*[@localSheetId]"):
            with suppress(IndexError):
                name.set("localSheetId", indexes[int(name.get("localSheetId", ""))])
    return book


def _load(
    data: bytes, *, keep_vba: bool = False, keep_links: bool = True, rich_text: bool = True
) -> openpyxl.Workbook:
    with _refusing("load", "Use set_cells, append_rows or replace."):
        return openpyxl.load_workbook(
            BytesIO(data), keep_vba=keep_vba, keep_links=keep_links, rich_text=rich_text
        )


def _saved(workbook: openpyxl.Workbook, original: bytes) -> bytes:
    """Save a workbook, and leave it as it was, so that it can be changed and saved again."""
    originals = _OriginalPictures(original)
    with _refusing("save", "Correct that, or use set_cells."), ExitStack() as stack:
        stack.enter_context(_replaced(workbook, _pivots=[]))
        for sheet in workbook.worksheets:
            if isinstance(sheet, Worksheet):
                stack.enter_context(_with_copies(sheet, originals))
        with ZipFile(buffer := BytesIO(), "w") as archive:
            ExcelWriter(workbook, archive).write_data()
    return buffer.getvalue()


@contextmanager
def _refusing(verb: str, mend: str) -> Iterator[None]:
    """Turn openpyxl's failures into refusals, and silence its warnings of what it leaves out."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (OntologyError, MemoryError):
        raise
    except Exception as error:  # It has no error of its own for a file that it cannot handle.
        cause = error.__cause__ or error
        raise CannotEdit(f"openpyxl cannot {verb} this workbook ({cause}). {mend}") from None


@contextmanager
def _replaced(holder: object, **attributes: object) -> Iterator[None]:
    """Give an object other attributes for a while."""
    before = {name: getattr(holder, name) for name in attributes}
    vars(holder).update(attributes)
    try:
        yield
    finally:
        vars(holder).update(before)


@contextmanager
def _with_copies(sheet: Worksheet, originals: "_OriginalPictures") -> Iterator[None]:
    """Give a sheet copies of what saving would use up or fill in."""
    tables = type(sheet._tables)()
    for table in sheet._tables.values():
        tables.add(table if table.tableColumns else deepcopy(table))
    pictures = [_savable(each, originals) for each in sheet._images]
    with _replaced(sheet, _images=pictures, _tables=tables, legacy_drawing=sheet.legacy_drawing):
        yield


def _savable(picture: Image, originals: "_OriginalPictures") -> Image:
    """Return a copy of a picture. openpyxl closes what it reads, and fails on WebP and others."""
    source = picture.ref
    if getattr(source, "closed", False):
        source = originals.source_of(picture)
    savable = copy(picture)
    if hasattr(source, "read"):
        source.seek(0)
        source = BytesIO(source.read())
    image = source if isinstance(source, pillow.Image) else pillow.open(source)
    if image is source or picture.format not in _STORED_AS_THEY_ARE:
        savable.format = picture.format if picture.format in _STORED_AS_THEY_ARE else "png"
        image.save(source := BytesIO(), savable.format)
    savable.ref = source
    return savable


class _OriginalPictures:
    """The original's pictures, for a workbook whose own were closed when it was saved."""

    def __init__(self, original: bytes) -> None:
        self._original = original

    def source_of(self, picture: Image) -> BytesIO:
        for each in self._pictures:
            if each.anchor == picture.anchor and each.format == picture.format:
                source: BytesIO = each.ref
                return source
        raise CannotEdit(
            "The workbook was saved before, which closed a picture that was added to it or moved. "
            "Pass the saved bytes to reapply instead."
        )

    @cached_property
    def _pictures(self) -> list[Image]:
        return [x for sheet in _load(self._original).worksheets for x in sheet._images]
