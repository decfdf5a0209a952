"""`outline`: a file as compact Markdown, with the address of everything in it."""

from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import groupby

from functions.documents.drawing.pictures import names_of
from functions.documents.features import series_in
from functions.documents.files import File, content_of
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, qualified, tag_of
from functions.documents.opening import open_package
from functions.documents.paragraphs.paragraph import Paragraph
from functions.documents.stories import stories_of
from functions.documents.workbook.reading.outline import addressed_section, workbook_sections
from ontology.errors import InvalidValue, brief

_BUDGET = 12_000
_LONGEST_LINE = 1500
_HEADINGS = ("heading", "berschrift", "titre", "tulo", "titolo", "kop")  # In style ids.
Section = tuple[str, list[str]]


def outline(file: File, part: str | int | None = None) -> str:
    """A long file is cut short. `part` asks for one section by its title, from a line if it ends
    in `:N`, as in "slide 3" or "body:120"; or for cells, as in "Sheet1!A200:F260".
    """
    if (picture := _picture(content_of(file)[0])) is not None:
        return picture
    package = open_package(file)
    title, start = _requested(f"slide {part}" if isinstance(part, int) else str(part or ""))
    if package.kind == "workbook" and (section := addressed_section(package, str(part or ""))):
        sections, start = [section], 0
    else:
        sections = [
            *(workbook_sections(package) if package.kind == "workbook" else ()),
            *_parts(package),
        ]
        chosen = [s for s in sections if not title or _is_within(s[0], title)]
        if not chosen and title:
            titles = ", ".join(repr(name) for name, _ in sections[:40])
            raise InvalidValue(f"{package.label} has no part {brief(title)}. It has: {titles}.")
        sections = chosen
    return "\n".join([f"# {package.filename} ({package.kind})", *_fitted(sections, start)])


def _requested(part: str) -> tuple[str, int]:
    title, _, line = part.rpartition(":")
    return (title, max(int(line), 1) - 1) if line.isdigit() and "!" not in part else (part, 0)


def _is_within(name: str, title: str) -> bool:
    return name.casefold() == title.casefold() or name.casefold().startswith(f"{title.casefold()},")


def _fitted(sections: list[Section], start: int) -> Iterator[str]:
    left = _BUDGET
    for index, (title, lines) in enumerate(sections):
        yield f"## {title}"
        room = max(left // (len(sections) - index), 0)
        for number, line in enumerate(lines[start:], start + 1):
            if room <= 0:
                yield from (each for each in lines[number - 1 :][:2000] if each.startswith("#"))
                yield f"({len(lines) - number + 1:,} more lines: part={f'{title}:{number}'!r})"
                break
            yield (line := line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}...")
            room, left = room - len(line), left - len(line)


def _picture(data: bytes) -> str | None:
    from PIL import Image

    with suppress(OSError, Image.DecompressionBombError):
        if not data.startswith((b"PK", b"\xd0\xcf")):
            image = Image.open(BytesIO(data))
            turned = image.getexif().get(0x0112, 1) != 1
            advice = ", stored turned: use PIL.ImageOps.exif_transpose" * turned
            return f"# {image.format} image, {image.width} x {image.height}, {image.mode}{advice}"
    return None


def _parts(package: Package) -> Iterator[Section]:
    for story in stories_of(package):
        part, label = story.part, str(story.address) if story.address.steps else ""
        if "SmartArt copy" in label:
            continue
        shown = [each for each in story.paragraphs if each.text and not each.is_copy]
        lines = [*_paragraph_lines(shown, label), *_other_lines(package.xml(part))]
        if lines or (label.startswith("slide") and "," not in label):
            yield label or "body", lines


def _paragraph_lines(passages: list[Paragraph], label: str) -> Iterator[str]:
    """A table's row is one line."""

    def row_of(passage: Paragraph) -> str:
        address = str(passage.address).removeprefix(label).lstrip(", ")
        return address.rpartition(", cell ")[0] or address

    for address, group in groupby(passages, row_of):
        members = list(group)
        if ", cell " in str(members[0].address):
            cells = (
                f"{str(each.address).rpartition(', cell ')[2]}: {each.text}" for each in members
            )
            yield f"[{address}] {' | '.join(cells)}"
        else:
            yield from (f"{_heading(each.element)}[{address}] {each.text}" for each in members)


def _heading(paragraph: Element) -> str:
    style = paragraph.find("{*}pPr/{*}pStyle")
    name = "" if style is None else style.get(qualified(style, "val"), "")
    is_heading = name == "Title" or (
        name[-1:].isdigit() and any(x in name.lower() for x in _HEADINGS)
    )
    return "#" * (2 + int(name[-1] if name[-1].isdigit() else 1)) + " " if is_heading else ""


def _other_lines(root: Element) -> Iterator[str]:
    yield from series_in(root)
    for each in root.iter("{*}ins", "{*}del", "{*}pic"):
        if (tag := tag_of(each)) == "pic":
            yield f"Picture {names_of(each)[0]!r}"
        elif text := "".join(x.text or "" for x in each.iter("{*}t", "{*}delText")):
            noun = "insertion" if tag == "ins" else "deletion"
            yield f"Pending {noun} by {each.get(qualified(each, 'author'))}: {text!r}"
