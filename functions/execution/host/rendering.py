"""Draws a document's pages in a confined LibreOffice. The host only passes the bytes on."""

import hashlib
import importlib.util
import sys
import sysconfig
import threading
import time
from collections.abc import Sequence
from math import inf
from pathlib import Path

from functions.execution.host.libreoffice import HOW_TO_INSTALL, find_installation
from functions.execution.sandbox.backend import MB, Program, SandboxBackend
from functions.execution.sandbox.processes import new_folder
from functions.loading.server_paths import without_absolute_paths
from ontology.errors import InvalidValue, LimitExceeded, Unsupported, listing

_SECONDS = 120
_CACHE_MB = 128
_CONVERTER = Path(__file__).parents[1] / "worker" / "page_converter.py"
# Settings and data that LibreOffice and fontconfig open by name, with no link leading there.
_SETTINGS_PATHS = (
    "/etc/libreoffice",
    "/usr/share/libreoffice",
    "/var/lib/libreoffice",
    "/usr/share/liblangtag",
    "/etc/fonts",
    "/usr/share/fontconfig",
    "/var/cache/fontconfig",
)
_TEST_PAGE = rb"{\rtf1 A test page.}"
_cache: dict[str, list[bytes]] = {}
_lock = threading.Lock()


def render_pages(
    sandbox: SandboxBackend, document: bytes, suffix: str, deadline: float = inf
) -> list[bytes]:
    """Return a PNG of each page of a document. Recent results are cached by content.

    `deadline` is a `time.monotonic()` value, at which LibreOffice is killed.
    """
    digest = hashlib.sha256(document).hexdigest() + suffix
    if (pages := _cache.get(digest)) is None:
        pages = _draw(sandbox, document, suffix, min(_SECONDS, deadline - time.monotonic()))
        with _lock:
            _cache[digest] = pages
            while sum(len(page) for each in _cache.values() for page in each) > _CACHE_MB * MB:
                del _cache[next(iter(_cache))]
    return list(pages)


def check_rendering(sandbox: SandboxBackend) -> None:
    """Draw a test page, and raise an `OntologyError` that says why if rendering does not work."""
    installation = find_installation()
    try:
        _draw(sandbox, _TEST_PAGE, ".rtf", _SECONDS)
    except InvalidValue as error:
        advice = HOW_TO_INSTALL
        if refused := installation.link_targets(sandbox.private).refused:
            advice = (
                f"The installation has links to {listing([str(path) for path in refused])}, which "
                "the renderer may not read: a link must not lead to a broad or private path."
            )
        raise Unsupported(f"A test page failed. {error} {advice}") from None
    if missing := installation.missing_components():
        raise Unsupported(
            f"LibreOffice lacks {listing(missing)}, so some formats cannot be drawn. "
            f"{HOW_TO_INSTALL}"
        )


def _draw(sandbox: SandboxBackend, document: bytes, suffix: str, seconds: float) -> list[bytes]:
    """Run the converter on a document in a temporary folder, and return the pages it wrote."""
    with new_folder() as name:
        folder = Path(name)
        (folder / f"document{suffix}").write_bytes(document)
        done = sandbox.run_program(_converter(name, suffix, seconds, sandbox.private))
        pages = sorted(folder.glob("page-*.png"))
        if done.exit_code or not pages:
            last_line = done.output.strip().rpartition("\n")[2]
            reason = without_absolute_paths(last_line)[:300] or "it gave no reason"
            raise InvalidValue(f"LibreOffice could not draw this file: {reason}.")
        if sum(page.stat().st_size for page in pages) > _CACHE_MB * MB:
            raise LimitExceeded(f"The pages come to over {_CACHE_MB} MB. Render a shorter file.")
        return [page.read_bytes() for page in pages]


def _converter(folder: str, suffix: str, seconds: float, private: Sequence[Path]) -> Program:
    """Return the command that runs `page_converter.py`, with the paths that it may read."""
    office = find_installation()
    spec = importlib.util.find_spec("pypdfium2")
    packages = str(Path(spec.origin or "").parents[1]) if spec else ""
    python = Path(sys.executable).resolve()
    readable = [
        python,
        Path(sys.base_prefix, "lib"),
        sysconfig.get_path("stdlib"),
        packages,
        _CONVERTER,
        office.root,
        *office.link_targets(private).granted,
        *_SETTINGS_PATHS,
    ]
    arguments = [str(office.library), packages, f"document{suffix}"]
    return Program(
        [str(python), "-I", "-S", str(_CONVERTER), *arguments],
        folder,
        [str(path) for path in readable],
        {"HOME": folder, "TMPDIR": folder, "LANG": "C.UTF-8", "MALLOC_ARENA_MAX": "2"},
        timeout_seconds=max(seconds, 0),
        memory_mb=4096,
    )
