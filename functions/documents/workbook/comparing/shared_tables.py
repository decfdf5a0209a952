"""Compares the tables of styles and strings, for what the cells that use them do not show."""

import re
from collections.abc import Iterable, Iterator

from functions.documents.addresses import Address, Named, Only
from functions.documents.compare import phrases
from functions.documents.compare.comparison import Comparison
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair
from functions.documents.compare.parts.pair import PartPair
from functions.documents.compare.versions import Version
from functions.documents.workbook.aligning.books import BookAlignment
from functions.documents.workbook.aligning.contents import SheetContent, is_plain
from functions.documents.workbook.aligning.skipping import have_same_parts
from functions.documents.workbook.book import Book
from functions.documents.workbook.comparing.cells.rich_text import read_rich_text
from functions.documents.workbook.comparing.formats import TABLES, Formats
from functions.documents.workbook.comparing.properties import (
    PropertyChange,
    listed,
    property_changes,
)
from functions.documents.workbook.reading.cell_styles import index_in
from functions.documents.workbook.strings import text_of

_STRINGS = Address.of(Only("shared strings"))
_OVERLAY_INDEX = re.compile(rb"""xfId(?<=[dD]xfId)\s*=\s*["']([0-9]+)""")
_PHONETIC_FONT_INDEX = re.compile(rb"""phoneticPr\s+fontId\s*=\s*["']([0-9]+)""")
_MOST_STYLES_ONE_BY_ONE = 3
_ENTRIES = ("x:numFmt", "x:font", "x:fill", "x:border", "x:xf", "x:dxf", "x:cellStyle")


def compare_styles(parts: PartPair, alignment: BookAlignment, old: Formats, new: Formats) -> None:
    """Compare the default format, the named styles, and the rest of two parts of styles."""
    if parts.has_same_bytes:
        return
    comparison, address = parts.comparison, parts.address
    for change in property_changes(old.of(0), new.of(0)):
        comparison.add(address.inner(Only("default format")), *change)
    _compare_named_styles(comparison, address, old, new)
    if unused := list(dict.fromkeys(_new_unused_formats(alignment, old, new))):
        phrase = f"added, though nothing uses them: {' | '.join(unused)}"
        comparison.add(address, "format", None, phrase)
    roots = comparison.old.root(parts.old), comparison.new.root(parts.new)
    for root in roots:
        _claim_entries(root)
    _claim_standard_palette(roots)
    Pair(*roots, comparison, parts.topic).compare()


def compare_strings(comparison: Comparison, alignment: BookAlignment) -> None:
    """Report the new shared strings that no cell uses, and anything else in their part."""
    old, new = alignment.old, alignment.new
    if have_same_parts(old, new, "sharedStrings"):
        return
    used = {index for each in _new_contents(alignment) for index in each.strings_used}
    # A string is erased by emptying it, so that the others keep their indexes.
    others = ((index, each) for index, each in enumerate(new.strings) if index not in used)
    if unused := [index for index, each in others if text_of(each) or not is_plain(each)]:
        known = set(_string_phrases(comparison.old, old, range(len(old.strings))))
        for phrase in dict.fromkeys(_string_phrases(comparison.new, new, unused)):
            if phrase not in known:
                comparison.add(_STRINGS, "structure", None, f"unused text {phrase} added")
    before, after = _besides_strings(comparison.old), _besides_strings(comparison.new)
    if before != after:
        comparison.add(_STRINGS, "other", before or None, after or "removed")


def _compare_named_styles(comparison: Comparison, at: Address, old: Formats, new: Formats) -> None:
    changed: list[tuple[str, PropertyChange]] = []
    for key, (name, format) in new.named.items():
        old_name, old_format = old.named.get(key, (name, format))
        if old_name != name:
            renaming = PropertyChange("format", f"named {old_name!r}", f"named {name!r}")
            changed.append((name, renaming))
        changed += [(name, each) for each in property_changes(old_format, format)]
    if len(changed) > _MOST_STYLES_ONE_BY_ONE:
        details = (f"{name!r} ({each.before} -> {each.after})" for name, each in changed)
        comparison.add(at, "format", None, f"named styles changed: {', '.join(details)}")
    else:
        for name, change in changed:
            comparison.add(at.inner(Named("style", name)), *change)
    added = [
        f"{name!r} ({'; '.join(each.after for each in property_changes(new.of(0), format))})"
        for key, (name, format) in new.named.items()
        if key not in old.named
    ]
    removed = [repr(name) for key, (name, _) in old.named.items() if key not in new.named]
    for names, verb in ((added, "added"), (removed, "removed")):
        if names:
            comparison.add(at, "format", None, f"named styles {verb}: {', '.join(names)}")


def _new_unused_formats(alignment: BookAlignment, old: Formats, new: Formats) -> Iterator[str]:
    known = {old.key(index) for index in range(len(old.entries("x:cellXfs")))}
    used = {index for each in _new_contents(alignment) for index in _styles_in(each)}
    known |= {new.key(index) for index in (0, *used)}
    for index in range(len(new.entries("x:cellXfs"))):
        if new.key(index) not in known:
            yield "; ".join(each.after for each in property_changes(new.of(0), new.of(index)))
    if any(new.unused_components()):
        unused = filter(
            None, new.unused_components(_indexes_in(alignment.new, _PHONETIC_FONT_INDEX))
        )
        had = [*known, *old.unused_components(), *(listed(x) for _, x in old.named.values())]
        settings = {each for phrase in had for each in phrase.split("; ")}
        yield from (each for each in unused if not settings.issuperset(each.split("; ")))
    had_overlays = set(old.overlays(of_tables=True).values())
    if overlays := {n: x for n, x in new.overlays(of_tables=True).items() if x not in had_overlays}:
        in_use = _indexes_in(alignment.new, _OVERLAY_INDEX)
        yield from (phrase for index, phrase in overlays.items() if index not in in_use)


def _new_contents(alignment: BookAlignment) -> list[SheetContent]:
    """Return the new sheets. The rows that were not read use nothing that is new."""
    return [each.new.content for each in alignment.sheets if each.new and each.new.content]


def _styles_in(sheet: SheetContent) -> Iterator[int]:
    yield from (entry.style for row in sheet.cells.values() for entry in row.values())
    yield from (index_in(each.get("s", "0")) for each in sheet.row_attributes.values())
    if sheet.cells or sheet.column_elements:
        yield from (index_in(each.get("style", "0")) for each in {*sheet.column_elements.values()})


def _indexes_in(book: Book, pattern: re.Pattern[bytes]) -> set[str]:
    """Return the indexes that a pattern finds in any part."""
    parts = (book.package.read(each) for each in book.package.names if each.endswith(".xml"))
    return {each.decode() for xml in parts for each in pattern.findall(xml)}


def _claim_entries(root: Node) -> None:
    """Claim what `Formats` reads, and each table that then has nothing left."""
    for table in filter(None, map(root.find, (*TABLES, "x:cellStyles"))):
        for entry in table.claim(*_ENTRIES, "mc:AlternateContent"):
            if entry.name == "x:numFmt":
                entry.claim_attribute("numFmtId")
                entry.claim_attribute("formatCode")
                if not entry.is_empty:
                    table.children.append(entry)
        if table.is_empty:
            root.claim_child(table)


def _claim_standard_palette(roots: Iterable[Node]) -> None:
    """Claim a palette that only spells out the colours which a workbook has without one."""
    for root in roots:
        if (colours := root.find("x:colors")) and (palette := colours.find("x:indexedColors")):
            from openpyxl.styles.colors import COLOR_INDEX  # Slow to import, and seldom needed.

            own = [(each.value("rgb") or "")[-6:].upper() for each in palette.children]
            if own == [each[-6:] for each in COLOR_INDEX[:64]]:
                colours.claim_child(palette)
            if colours.is_empty:
                root.claim_child(colours)


def _string_phrases(version: Version, book: Book, indexes: Iterable[int]) -> Iterator[str]:
    for string in (book.strings[index] for index in indexes):
        phrase = repr(text_of(string))
        if not is_plain(string):
            rich_text = read_rich_text(version.root(book.package.main, string))
            phrase += "" if rich_text.is_plain else f" {rich_text}"
        yield phrase


def _besides_strings(version: Version) -> str:
    """Return the XML of whatever the part of strings has that is no string."""
    package = version.package
    found = []
    for part in package.related(package.main, "sharedStrings"):
        root = version.root(part)
        others = (each for each in root.element if not str(each.tag).endswith("}si"))
        found += [phrases.as_xml(version.root(part, each)) for each in others]
        if root.attributes or root.text:
            found.append(phrases.as_start_tag(root, root.attributes) + root.text)
    return "".join(found)
