"""Gives the copy of a sheet its own ids, where they must be unique in a workbook."""

import re
from collections.abc import Collection, Iterator
from itertools import count
from uuid import NAMESPACE_URL, uuid5

from functions.documents.editing.identifiers import unused_numbers
from functions.documents.opc.package import Package
from functions.documents.workbook.book import Book

_GUID = rb"(\{[0-9A-Fa-f-]{36}\})"
_IN_A_TAG = rb"""(?=["'][^<>]*>)"""
_REVISION_ID = re.compile(rb"""(:uid=["'])""" + _GUID + _IN_A_TAG)
# A note stands in for a thread in older versions of Excel, and has "tc=" and its id as its author.
_COMMENT_ID = re.compile(
    rb"""((?::uid|\sid|parentId|mentionId)=["']|>tc=)%s(?:%s|(?=<))""" % (_GUID, _IN_A_TAG)
)
_BLOCKS = re.compile(rb"""(idmap\s[^>]*?data=["'])([0-9, ]+)""")
_SHAPE_ID = re.compile(
    rb"""(_x0000_[si]|(?:shapeId|(?:cNvPr|stCxn|endCxn) id)=["'])([0-9]{1,10})""" + _IN_A_TAG
)
_CODE_NAME = re.compile(rb"""(<(?:\w+:)?sheetPr\s[^>]*?codeName=["'])([^"']*)""")
SHAPES_PER_BLOCK = 1024


def renew_identifiers(book: Book, sheet_part: str, parts: Collection[str]) -> None:
    """Give new ids to the part of a sheet that is not listed yet, and to its other `parts`."""
    package = book.package
    comments = package.related(sheet_part, "comments", "threadedComment")
    for part in (each for each in parts if each.endswith(".xml")):
        pattern = _COMMENT_ID if part in comments else _REVISION_ID
        _renew_guids(package, part, pattern, seed=sheet_part)
    _renumber_shapes(package, sheet_part)
    _renew_code_name(book, sheet_part)


def blocks_in(vml: bytes) -> list[int]:
    """Return the blocks of shape ids that a VML drawing claims, apart from 0."""
    lists = (match[2] for match in _BLOCKS.finditer(vml))
    return [int(each) for listed in lists for each in re.findall(rb"[1-9][0-9]*", listed)]


def unused_blocks(package: Package) -> Iterator[int]:
    """Return the blocks of shape ids that no VML drawing claims."""
    drawings = (package.read(each) for each in package.names if each.lower().endswith(".vml"))
    return unused_numbers(str(block) for vml in drawings for block in blocks_in(vml))


def _renew_guids(package: Package, part: str, pattern: re.Pattern[bytes], seed: str) -> None:
    """Derive each new id from the old, so that those which were equal still are."""

    def renewed(match: re.Match[bytes]) -> bytes:
        guid = uuid5(NAMESPACE_URL, f"{seed}#{match[2].decode().upper()}")
        return match[1] + f"{{{guid}}}".upper().encode()

    package.write(part, pattern.sub(renewed, package.read(part)))


def _renumber_shapes(package: Package, sheet_part: str) -> None:
    """Move the ids of notes, controls and embedded objects to blocks that no other sheet has.

    Their drawing is VML, which need not be well-formed, so it is edited as text.
    """
    if not (own := package.related(sheet_part, "vmlDrawing")):
        return
    unused = unused_blocks(package)
    new_blocks = {block: next(unused) for part in own for block in blocks_in(package.read(part))}

    def moved_shape(match: re.Match[bytes]) -> bytes:
        block, offset = divmod(int(match[2]), SHAPES_PER_BLOCK)
        return b"%s%d" % (match[1], new_blocks.get(block, block) * SHAPES_PER_BLOCK + offset)

    def moved_blocks(match: re.Match[bytes]) -> bytes:
        blocks = map(int, re.findall(rb"[0-9]+", match[2]))
        return match[1] + b",".join(b"%d" % new_blocks.get(each, each) for each in blocks)

    for part in own:
        vml = _SHAPE_ID.sub(moved_shape, package.read(part))
        package.write(part, _BLOCKS.sub(moved_blocks, vml))
    for part in package.related(sheet_part, "drawing"):
        if b"compatExt" in (xml := package.read(part)):
            package.write(part, _SHAPE_ID.sub(moved_shape, xml))
    rows, end, rest = package.read(sheet_part).rpartition(b"sheetData")
    package.write(sheet_part, rows + end + _SHAPE_ID.sub(moved_shape, rest))


def _renew_code_name(book: Book, sheet_part: str) -> None:
    """Give the sheet a name for macros to know it by that no other has, if it had one."""
    package = book.package
    if not _CODE_NAME.search(xml := package.read(sheet_part)):
        return
    matches = (_CODE_NAME.search(package.read(each)) for each in book.parts.values())
    taken = {match[2].lower() for match in matches if match}
    # A deleted sheet's module stays among the macros, and would become the copy's.
    macros = b"".join(map(package.read, package.related(package.main, "vbaProject")))
    names = (b"Sheet%d" % number for number in count(1))
    name = next(each for each in names if each.lower() not in taken and each not in macros)
    package.write(sheet_part, _CODE_NAME.sub(lambda match: match[1] + name, xml, 1))
