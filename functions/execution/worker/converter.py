"""The confined program that converts Office files to PDF, and draws the pages of PDFs.

It answers the requests in `protocol/conversion.py`, which come as frames on the socket that is its
standard input. It loads LibreOffice as a library, because the `soffice` command must listen on a
socket. Loaded that way, LibreOffice runs no macros. This script imports nothing from ontofn.
"""

import ctypes
import hashlib
import json
import os
import re
import struct
import sys
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

_MOST_PAGES = 200
_MOST_MB = 128
_LONGEST_SIDE = 1280
_LONGEST_NAME = 200
_MARGIN = 0.15  # The share of a page's height, at its top and its bottom, where its number may be.
_NUMBER = re.compile(r"(?<![0-9.,])[0-9]{1,4}(?![.,]?[0-9])")
_LENGTHS = struct.Struct("!QQ")
# Indexes in LibreOfficeKit's tables of functions. They are stable, as the tables grow at the end.
_DESTROY = 1
_DOCUMENT_LOAD = _SAVE_AS = 2
# A PDF is for sending out: a form's values become text on the page, and comments are left out.
_OFF = {"type": "boolean", "value": "false"}
_PDF_OPTIONS = json.dumps({"ExportFormFields": _OFF, "ExportNotes": _OFF}).encode()

Answer = tuple[dict[str, Any], list[bytes]]
"""The fields of a reply, and the files that go with it."""


class Refusal(Exception):
    """One file cannot be converted, and the next may be. The message is a clause."""


def _call(instance: int, index: int, returns: Any, *arguments: bytes) -> Any:
    """Call the function at `index` in a LibreOfficeKit object's table, with string arguments."""
    table = ctypes.cast(instance, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p)))[0]
    signature = ctypes.CFUNCTYPE(returns, ctypes.c_void_p, *[ctypes.c_char_p] * len(arguments))
    return signature(table[index])(instance, *arguments)


@cache
def _libreoffice() -> int:
    """Start LibreOffice from the library that the command line names, and return its address."""
    library = Path(sys.argv[2])
    start = ctypes.CDLL(str(library)).libreofficekit_hook_2
    start.restype = ctypes.c_void_p
    if not (kit := start(bytes(library.parent), (Path.cwd() / "profile").as_uri().encode())):
        raise RuntimeError("LibreOffice did not start")
    return int(kit)


def _as_pdf(data: bytes, filename: str) -> bytes:
    """Return a PDF as it is, and convert any other file. Its fields may print its name."""
    if filename.lower().endswith(".pdf"):
        return data
    name = re.sub(r"[/\0]", "_", filename).encode()[-_LONGEST_NAME:].decode(errors="ignore")
    with TemporaryDirectory() as folder:
        source, pdf = Path(folder, name), Path(folder, "converted.pdf")
        source.write_bytes(data)
        loaded = _call(_libreoffice(), _DOCUMENT_LOAD, ctypes.c_void_p, source.as_uri().encode())
        if not loaded:
            raise Refusal("LibreOffice cannot open it")
        is_saved = _call(
            loaded, _SAVE_AS, ctypes.c_int, pdf.as_uri().encode(), b"pdf", _PDF_OPTIONS
        )
        _call(loaded, _DESTROY, None)
        if not is_saved:
            raise Refusal("LibreOffice cannot print it")
        return pdf.read_bytes()


def _drawn(page: Any) -> Any:
    if not all(page.get_size()):
        raise Refusal("it has a page with no area")
    return page.render(scale=_LONGEST_SIDE / max(page.get_size())).to_pil()


def _png(picture: Any, most_bytes: int | None) -> bytes:
    """Return a picture as a PNG. To make it fit, first its colours are reduced, then its size."""
    picture.save(buffer := BytesIO(), "PNG", compress_level=3)
    while most_bytes and buffer.tell() > most_bytes:
        picture.quantize(64).save(buffer := BytesIO(), "PNG")
        picture = picture.resize([max(1, side * 4 // 5) for side in picture.size])
    return buffer.getvalue()


def _pictures(pdf: Any, numbers: list[int] | None, most_bytes: int | None) -> Iterator[bytes]:
    """Yield a PNG of each of these pages that exists or, with None, of every page."""
    if numbers is None and len(pdf) > _MOST_PAGES:
        raise Refusal(f"it has {len(pdf):,} pages, and the most is {_MOST_PAGES}")
    size = 0
    for number in range(1, len(pdf) + 1) if numbers is None else numbers:
        if number <= len(pdf):
            with closing(pdf[number - 1]) as page:
                yield (png := _png(_drawn(page), most_bytes))
            if (size := size + len(png)) > _MOST_MB * 2**20:
                raise Refusal(f"its pages come to over {_MOST_MB} MB")


class _MarginLine(NamedTuple):
    """A line with digits in a margin. Its top and bottom are shares of the page's height."""

    text: str
    top: float
    bottom: float


def _digests(pdf: Any) -> Iterator[tuple[str, str]]:
    """Yield a digest of how each page looks, and one that its printed number does not affect."""
    margins = [list(_margin_lines(pdf, index)) for index in range(len(pdf))]
    printed = [{int(x) for line in each for x in _NUMBER.findall(line.text)} for each in margins]
    before, after = [set(), *printed], [*printed[1:], set()]
    for index, lines in enumerate(margins):
        # Numbering may start anew, so a number that counts on from a neighbour's is a page's too.
        counting = {x + 1 for x in before[index]} | {x - 1 for x in after[index]}
        with closing(pdf[index]) as page:
            yield _digests_of(_drawn(page), lines, {index + 1, len(pdf), *counting})


def _digests_of(picture: Any, lines: list[_MarginLine], numbers: set[int]) -> tuple[str, str]:
    """Return a digest of a page's picture, and one without these numbers in its margins."""
    exact = hashlib.sha256(picture.tobytes()).hexdigest()
    words = []
    for text, top, bottom in lines:
        unnumbered = _NUMBER.sub(lambda each: "#" if int(each[0]) in numbers else each[0], text)
        if unnumbered != text:
            # The whole line is blanked, since a longer number moves the words beside it.
            rows = round(top * picture.height), round(bottom * picture.height)
            picture.paste("white", (0, rows[0], picture.width, rows[1]))
            words.append(unnumbered)
    return exact, hashlib.sha256(picture.tobytes() + repr(words).encode()).hexdigest()


def _margin_lines(pdf: Any, index: int) -> Iterator[_MarginLine]:
    with closing(pdf[index]) as page:
        text, height = page.get_textpage(), page.get_height()
        for line in re.finditer(r"\S[^\r\n]*", text.get_text_range()):
            if (number := _NUMBER.search(line[0])) and line.end() <= text.count_chars():
                box = text.get_charbox(line.start() + number.start())
                lower, upper = round(box[1]), round(box[3])  # So that all digits give the same.
                reach = (upper - lower) / 2  # Letters go above and below the digits.
                top, bottom = 1 - (upper + reach) / height, 1 - (lower - reach) / height
                if bottom < _MARGIN or top > 1 - _MARGIN:
                    yield _MarginLine(line[0], top, bottom)


def _answer(request: dict[str, Any], data: bytes) -> Answer:
    data = _as_pdf(data, request["filename"])
    if request["op"] == "pdf":
        return {}, [data]
    import pypdfium2

    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            pdf.init_forms()  # Or the values in a form's fields are not drawn.
            if request["op"] == "digests":
                return {"digests": list(_digests(pdf))}, []
            pictures = _pictures(pdf, request["numbers"], request["most_bytes"])
            return {"page_count": len(pdf)}, list(pictures)
    except pypdfium2.PdfiumError as error:
        is_encrypted = "password" in str(error) or "security" in str(error)
        raise Refusal("it is encrypted" if is_encrypted else "it is damaged") from None


def _serve() -> None:
    """Answer requests until the host closes the socket."""
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(0), "wb")
    while lengths := requests.read(_LENGTHS.size):
        request, data = map(requests.read, _LENGTHS.unpack(lengths))
        try:
            fields, files = _answer(json.loads(request), data)
        except Refusal as refusal:
            fields, files = {"refusal": str(refusal)}, []
        sizes = [len(each) for each in files]
        header = json.dumps(fields | {"sizes": sizes}).encode()
        replies.writelines([_LENGTHS.pack(len(header), sum(sizes)), header, *files])
        replies.flush()


if __name__ == "__main__":
    sys.path.append(sys.argv[1])
    try:
        _serve()
    except Exception as error:
        print(error, flush=True)
        os._exit(1)
    os._exit(0)  # LibreOffice does not shut down cleanly inside another program.
