"""The text of a deck, workbook or document."""

from collections.abc import Iterator
from io import BytesIO
from typing import IO, Any, Protocol, runtime_checkable
from zipfile import BadZipFile, ZipFile

from ontology.errors import InvalidValue, brief


@runtime_checkable
class HasContent(Protocol):
    def get_media_content(self) -> BytesIO: ...


File = bytes | IO[bytes] | HasContent


def text(file: File) -> str:
    """A line for each paragraph of a .docx's body or a .pptx's slides, or each row of a .xlsx."""
    content = _content(file)
    readers = {"word": _document_lines, "ppt": _deck_lines, "xl": _workbook_lines}
    try:
        folders = {name.partition("/")[0] for name in ZipFile(content).namelist()}
        read = next(reader for folder, reader in readers.items() if folder in folders)
        return "\n".join(filter(str.strip, read(content)))
    except (BadZipFile, StopIteration, KeyError, ValueError):
        raise InvalidValue(
            f"{brief(file)} is not a .pptx, .xlsx or .docx that can be read. If it is in an older, "
            "encrypted or Strict format, save it again from Office as one of those."
        ) from None


def _content(file: File) -> BytesIO:
    if isinstance(file, HasContent):
        return file.get_media_content()
    if isinstance(file, bytes):
        return BytesIO(file)
    if not hasattr(file, "read"):
        raise InvalidValue(f"Expected a Media, bytes or a binary file, not {brief(file)}.")
    file.seek(0)
    return BytesIO(file.read())


def _document_lines(content: BytesIO) -> Iterator[str]:
    import docx

    return _paragraphs(docx.Document(content).element)


def _deck_lines(content: BytesIO) -> Iterator[str]:
    import pptx

    for slide in pptx.Presentation(content).slides:
        yield from _paragraphs(slide.element)


def _workbook_lines(content: BytesIO) -> Iterator[str]:
    import openpyxl

    workbook = openpyxl.load_workbook(content, read_only=True)
    if not workbook.sheetnames:  # All that openpyxl makes of the Strict format.
        raise ValueError
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # Some writers state a size that is too small.
        for row in sheet.values:
            cells = ("" if cell is None else str(getattr(cell, "text", cell)) for cell in row)
            yield "\t".join(cells).rstrip()


def _paragraphs(root: Any) -> Iterator[str]:
    """Straight from the XML, which also has the text of tables, groups and text boxes."""
    for paragraph in root.iter("{*}p"):
        if next(paragraph.iterancestors("{*}Fallback"), None) is None:
            pieces = paragraph.iter("{*}t", "{*}br", "{*}tab")
            own = (each for each in pieces if next(each.iterancestors("{*}p")) is paragraph)
            yield "".join(each.text or " " for each in own).strip()
