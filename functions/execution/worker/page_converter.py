"""The confined program that converts a document to PDF, and each page of the PDF to a PNG.

It loads LibreOffice as a library, because the `soffice` command needs a socket. Loaded that way,
LibreOffice runs no macros. This script imports nothing from ontofn.
"""

import ctypes
import os
import sys
from pathlib import Path
from typing import Any

MOST_PAGES = 200
_LONGEST_SIDE = 1280
# Indexes in LibreOfficeKit's tables of functions. They are stable, as the tables grow at the end.
_DOCUMENT_LOAD = _SAVE_AS = 2


def _call(instance: int, index: int, returns: Any, *arguments: bytes | None) -> Any:
    """Call the function at `index` in a LibreOfficeKit object's table, with string arguments."""
    table = ctypes.cast(instance, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p)))[0]
    signature = ctypes.CFUNCTYPE(returns, ctypes.c_void_p, *[ctypes.c_char_p] * len(arguments))
    return signature(table[index])(instance, *arguments)


def _to_pdf(library: Path, document: Path, pdf: Path) -> None:
    start = ctypes.CDLL(str(library)).libreofficekit_hook_2
    start.restype = ctypes.c_void_p
    kit = start(bytes(library.parent), (Path.cwd() / "profile").as_uri().encode())
    if not kit:
        raise RuntimeError("LibreOffice did not start")
    loaded = _call(kit, _DOCUMENT_LOAD, ctypes.c_void_p, document.as_uri().encode())
    if not loaded or not _call(loaded, _SAVE_AS, ctypes.c_int, pdf.as_uri().encode(), b"pdf", None):
        raise RuntimeError("it cannot be opened")


def _to_pictures(pdf: Path) -> None:
    import pypdfium2

    pages = pypdfium2.PdfDocument(pdf)
    if len(pages) > MOST_PAGES:
        raise RuntimeError(f"it has {len(pages)} pages, and the most is {MOST_PAGES}")
    for number, page in enumerate(pages):
        picture = page.render(scale=_LONGEST_SIDE / max(page.get_size())).to_pil()
        picture.save(f"page-{number:04}.png", compress_level=3)


if __name__ == "__main__":
    library, packages, document = sys.argv[1:]
    sys.path.append(packages)
    pdf = Path.cwd() / "pages.pdf"
    try:
        _to_pdf(Path(library), Path.cwd() / document, pdf)
        _to_pictures(pdf)
    except Exception as error:
        print(error, flush=True)
        os._exit(1)
    os._exit(0)  # LibreOffice does not shut down cleanly inside another program.
