"""The host's side. It passes bytes on, and parses none of them."""

import hashlib
import importlib.util
import shutil
import sys
import sysconfig
import threading
import time
from math import inf
from pathlib import Path

from functions.execution.sandbox.backend import MB, Program, SandboxBackend
from functions.execution.sandbox.processes import new_folder
from ontology.errors import InvalidValue, LimitExceeded, Unsupported

_SECONDS = 120
_CACHE_MB = 128
_SHARED = (
    *(
        "/etc/libreoffice",
        "/usr/share/libreoffice",
        "/var/lib/libreoffice",
        "/usr/share/liblangtag",
    ),
    *("/etc/fonts", "/usr/share/fontconfig", "/var/cache/fontconfig"),
)
_cache: dict[str, list[bytes]] = {}
_lock = threading.Lock()


def render_pages(
    sandbox: SandboxBackend, document: bytes, suffix: str, deadline: float = inf
) -> list[bytes]:
    digest = hashlib.sha256(document).hexdigest() + suffix
    if (pages := _cache.get(digest)) is None:
        pages = _rendered(sandbox, document, suffix, min(_SECONDS, deadline - time.monotonic()))
        with _lock:
            _cache[digest] = pages
            while sum(len(page) for each in _cache.values() for page in each) > _CACHE_MB * MB:
                del _cache[next(iter(_cache))]
    return list(pages)


def _rendered(sandbox: SandboxBackend, document: bytes, suffix: str, seconds: float) -> list[bytes]:
    with new_folder() as name:
        folder = Path(name)
        (folder / f"document{suffix}").write_bytes(document)
        done = sandbox.run_program(_program(name, suffix, seconds))
        pages = sorted(folder.glob("page-*.png"))
        if done.exit_code or not pages:
            reason = done.output.strip().rpartition("\n")[2][:300] or "it gave no reason"
            raise InvalidValue(f"LibreOffice could not draw this file: {reason}.")
        if sum(page.stat().st_size for page in pages) > _CACHE_MB * MB:
            raise LimitExceeded(f"The pages come to over {_CACHE_MB} MB. Render a shorter file.")
        return [page.read_bytes() for page in pages]


def _program(folder: str, suffix: str, seconds: float) -> Program:
    if (soffice := shutil.which("soffice")) is None:
        raise Unsupported(
            "Rendering needs LibreOffice. On Debian or Ubuntu: apt install libreoffice-impress "
            "libreoffice-calc libreoffice-writer."
        )
    office, script = (
        Path(soffice).resolve().parent,
        Path(__file__).parents[1] / "worker" / "page_converter.py",
    )
    spec = importlib.util.find_spec("pypdfium2")
    libraries = str(Path(spec.origin or "").parents[1]) if spec else ""
    python = Path(sys.executable).resolve()
    readable = [python, script, office.parent, libraries, Path(sys.base_prefix, "lib"), *_SHARED]
    return Program(
        [str(python), "-I", "-S", str(script), str(office), libraries, f"document{suffix}"],
        folder,
        [*map(str, readable), sysconfig.get_path("stdlib")],
        {"HOME": folder, "TMPDIR": folder, "LANG": "C.UTF-8", "MALLOC_ARENA_MAX": "2"},
        timeout_seconds=max(seconds, 0),
        memory_mb=4096,
    )
