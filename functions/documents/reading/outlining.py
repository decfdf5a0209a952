"""`outline`: a file as compact Markdown, with the address of everything in it."""

import re
from collections.abc import Iterator
from io import BytesIO
from operator import itemgetter

from functions.documents.addresses import WHOLE_FILE, without_remark
from functions.documents.files import File, content_of
from functions.documents.labels.catalogue import Labels
from functions.documents.opc.package import Package
from functions.documents.pdf.document import Pdf, open_office_or_pdf
from functions.documents.pdf.outlining import pdf_sections
from functions.documents.places import Places
from functions.documents.reading.layout_sections import LAYOUTS, layout_details, layout_names
from functions.documents.reading.sections import Section, inner_sections, story_sections
from functions.documents.reading.textless_parts import owner_of_textless_part
from functions.documents.reading.wanted import Wanted
from functions.documents.workbook.reading.outline import (
    addressed_section,
    summary_section,
    workbook_sections,
)
from functions.documents.workbook.strings import text_of
from ontology.errors import InvalidValue, brief, counted, listing

_BUDGET = 12_000
_LONGEST_LINE = 1500
_LINES_SEARCHED_FOR_HEADINGS = 2000
_MOST_TITLES = 40
_EXIF_ORIENTATION = 0x0112
_NO_TEXT = "(This holds settings, formats or data, which an outline does not show.)"


def outline(file: File, part: str | int | None = None) -> str:
    """Return a file as Markdown with addresses, in which what a reader would not see is marked.

    A long file is cut short, and a large sheet is summarised as its tables, headers and blocks of
    like formulas. `part` asks for what is at an address, such as "slide 3", "paragraph 3 to 9",
    "table 1, row 2", "Sheet1!A200:F260" or a PDF's "page 2 to 5". "body:120" starts at line 120.
    """
    if (picture := _picture(content_of(file)[0])) is not None:
        return picture
    opened = open_office_or_pdf(file)
    noun = "page" if isinstance(opened, Pdf) else "slide"
    address = f"{noun} {part}" if isinstance(part, int) else str(part or "").strip()
    if isinstance(opened, Pdf):
        kind = f"PDF, {counted(len(opened.pages), 'page')}"
        title, start = _split_at_line(address)
        sections = pdf_sections(opened, title, _BUDGET)
    else:
        kind = opened.kind
        sections, start = _requested(opened, without_remark(address))
    return "\n".join([f"# {opened.filename} ({kind})", *_fitted(sections, start)])


def _split_at_line(address: str) -> tuple[str, int]:
    """Return an address without an ending such as ":120", and the index of the line it names."""
    if from_line := re.fullmatch(r"(.+):(\d{1,9})", address):
        return from_line[1], max(int(from_line[2]), 1) - 1
    return address, 0


def _requested(package: Package, address: str) -> tuple[list[Section], int]:
    """Return the sections at an address, and the index of the first line to show of each."""
    if not address:
        return _all_sections(package), 0
    title, start = _split_at_line(address)
    label = package.view(Labels).at(title) if ", " in title else None
    if label and not label.locate().has("series", "category", "label"):  # Their chart shows these.
        return [Section(title, [text_of(label.string) or "(empty)"], title)], start
    if package.kind == "workbook":
        if summary := summary_section(package, title):
            return [summary], start
        if cells := addressed_section(package, address):
            return [cells], 0
    if sections := _sections_at(package, Wanted(title)):
        return sections, start
    if title == str(WHOLE_FILE):
        return _all_sections(package), start
    if (owner := owner_of_textless_part(package, title)) is not None:
        return _requested(package, owner) if owner else ([Section(title, [_NO_TEXT], title)], 0)
    if in_full := package.view(Places).in_full(title):
        return [x for each in in_full for x in _sections_at(package, Wanted(each))], start
    titles = listing(
        [repr(x.part) for x in (*_sheet_sections(package), *story_sections(package))], _MOST_TITLES
    )
    raise InvalidValue(f"{package.label} has no part {brief(title)}. It has: {titles}.")


def _all_sections(package: Package) -> list[Section]:
    return [*_sheet_sections(package, _BUDGET), *layout_names(package), *story_sections(package)]


def _sections_at(package: Package, wanted: Wanted) -> list[Section]:
    if package.kind == "deck" and wanted.typed.casefold() == LAYOUTS:
        return [layout_details(package)]
    sheets = [x for x in _sheet_sections(package) if x.title.casefold() == wanted.typed.casefold()]
    return [*sheets, *story_sections(package, wanted)] or inner_sections(package, wanted)


def _sheet_sections(package: Package, room: int | None = None) -> list[Section]:
    return workbook_sections(package, room) if package.kind == "workbook" else []


def _fitted(sections: list[Section], start: int) -> Iterator[str]:
    """Yield each section's title, and as many of its lines as its share of the budget holds."""
    for section, room in zip(sections, _shares(sections), strict=True):
        yield f"## {section.title}"
        is_only_line = len(sections) == len(section.lines) == 1
        for position, line in enumerate(section.lines[start:], start):
            if room <= 0:
                yield from _summary_from(position, section)
                break
            shown = _cut(line, _BUDGET if is_only_line else _LONGEST_LINE)
            yield shown
            room -= len(shown)


def _shares(sections: list[Section]) -> list[int]:
    """Divide the budget equally, and give what the short sections leave to the long ones."""
    shares, left = [0] * len(sections), _BUDGET
    by_length = sorted(enumerate(each.length for each in sections), key=itemgetter(1))
    for done, (index, length) in enumerate(by_length):
        shares[index] = left // (len(sections) - done)
        left -= min(length, shares[index])
    return shares


def _summary_from(position: int, section: Section) -> Iterator[str]:
    """Yield the headings among the lines that do not fit, and how to ask for those lines."""
    rest = section.lines[position:]
    headings = (each for each in rest[:_LINES_SEARCHED_FOR_HEADINGS] if each.startswith("#"))
    yield from (_cut(each, _LONGEST_LINE) for each in headings)
    yield f"({len(rest):,} more lines: part={f'{section.part}:{position + 1}'!r})"


def _cut(line: str, longest: int) -> str:
    return line if len(line) <= longest else f"{line[:longest]}..."


def _picture(data: bytes) -> str | None:
    """Return the outline of an image, or None if the file is no image."""
    from PIL import Image

    if data.startswith((b"PK", b"\xd0\xcf", b"%PDF")):
        return None
    try:
        image = Image.open(BytesIO(data))
        is_turned = image.getexif().get(_EXIF_ORIENTATION, 1) != 1
    except (OSError, Image.DecompressionBombError):
        return None
    advice = ", stored turned: use PIL.ImageOps.exif_transpose" if is_turned else ""
    return f"# {image.format} image, {image.width} x {image.height}, {image.mode}{advice}"
