"""Merges files that are not Office files: text by line, and anything else not at all."""

import json
from contextlib import suppress
from itertools import chain, repeat
from pathlib import PurePath
from typing import TypeVar

from functions.documents.addresses import WHOLE_FILE
from functions.documents.compare.parts.opaque import describe_bytes
from functions.documents.files import Edited
from functions.documents.merging import records
from functions.documents.merging.conflicts import Conflict, MergeConflict
from functions.documents.merging.lines import merge_lines
from functions.documents.other_files.comparing import TEXT_LIMIT, is_too_long
from functions.documents.other_files.text_file import LEGACY_ENCODING, TextFile, read_text
from functions.documents.pdf.reading import is_pdf

T = TypeVar("T")

_WITH_A_MARK = " with a byte order mark"
_BYTE_FOR_BYTE = "latin-1"


def merge_other_files(base: bytes, ours: bytes, theirs: bytes, name: str) -> Edited:
    """Return the merged text, stored as the base was unless a side changed that."""
    versions = (base, ours, theirs)

    def conflict(reason: str) -> MergeConflict:
        sides = describe_bytes(ours), describe_bytes(theirs)
        return MergeConflict([Conflict(str(WHOLE_FILE), *sides, f"both changed it, and {reason}")])

    if any(map(is_too_long, versions)):
        raise conflict(TEXT_LIMIT)
    texts = [file for each in versions if not is_pdf(each, name) and (file := read_text(each))]
    if len(texts) < len(versions):
        raise conflict("only Office files and text can be merged")
    if any(each.encoding == LEGACY_ENCODING for each in texts):
        # Nothing says which encoding such a file has, so its bytes are left as they are.
        if not all(x.encoding == LEGACY_ENCODING or _is_ascii(x) for x in texts):
            raise conflict("one is in Unicode while another is in an older encoding")
        texts = [TextFile.of(each.decode(_BYTE_FOR_BYTE), _BYTE_FOR_BYTE) for each in versions]
    suffix = PurePath(name).suffix.lower()
    text, notes = _merged_text(*texts, has_records=suffix in records.SUFFIXES)
    if suffix == ".json" and not _is_json(text) and _is_json(texts[0].text):
        raise conflict("their lines together are not valid JSON")
    if suffix in records.DELIMITED and records.breaks_columns([x.text for x in texts], text):
        raise conflict("the rows of one do not fit the columns of the other")
    encoding = _changed(*(each.encoding for each in texts))
    mark = "\ufeff" if encoding.endswith(_WITH_A_MARK) else ""
    return Edited((mark + text).encode(encoding.removesuffix(_WITH_A_MARK)), name, notes)


def _merged_text(
    base: TextFile, ours: TextFile, theirs: TextFile, *, has_records: bool
) -> tuple[str, list[str]]:
    """Return the merged text and the notes. A side's new ending for all its lines is kept."""
    files = (base, ours, theirs)
    converted = [
        x for x in (theirs, ours) if len({*x.endings}) == 1 and {*x.endings} != {*base.endings}
    ]
    usual = next((each.endings[0] for each in (*converted, *files) if each.endings), "\n")

    def lines_of(file: TextFile) -> list[str]:
        endings = [] if converted else file.endings
        return [
            line + end for line, end in zip(file.lines, chain(endings, repeat(usual)), strict=False)
        ]

    lines, notes = merge_lines(*map(lines_of, files), has_records=has_records)
    if lines and not _changed(*(each.has_final_newline for each in files)):
        lines[-1] = lines[-1].rstrip("\r\n")
    return "".join(lines), notes


def _changed(base: T, ours: T, theirs: T) -> T:
    """Return the value of the side that changed it. If both did, it is theirs."""
    return ours if theirs == base else theirs


def _is_ascii(file: TextFile) -> bool:
    return file.encoding == "UTF-8" and file.text.isascii()


def _is_json(text: str) -> bool:
    with suppress(ValueError, RecursionError):
        json.loads(text)
        return True
    return False
