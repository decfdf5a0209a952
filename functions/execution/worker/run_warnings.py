"""Words the warnings after a run: the code's own, and those about files that it did not store."""

import hashlib
import warnings
from collections.abc import Iterator
from pathlib import Path

from functions.documents.run_context import RunContext
from functions.execution.invocation.invoke import RunWarning
from functions.loading.server_paths import without_server_paths
from functions.loading.tracebacks import encodable
from ontology.errors import listing

_DOCUMENTS = {".pptx", ".pptm", ".docx", ".docm", ".xlsx", ".xlsm", ".csv", ".pdf"}
_PICTURES = {".png", ".jpg", ".jpeg", ".gif", ".webp", ".tif", ".tiff", ".bmp"}
_MOST_WARNINGS = 5


def warnings_after(
    caught: list[warnings.WarningMessage],
    run_context: RunContext,
    folder: Path,
    known_digests: set[str],
) -> list[str]:
    """Return a run's warnings. `known_digests` are those of the files that it read or uploaded."""
    return [
        *_python_warnings(caught),
        *_unassigned_results(run_context, known_digests),
        *_files_left_behind(folder, known_digests),
    ]


def _python_warnings(caught: list[warnings.WarningMessage]) -> list[str]:
    """Return ontofn's own warnings, and the first few distinct ones from the code or a library."""
    ours = [str(each.message) for each in caught if each.category is RunWarning]
    others = [f"{e.category.__name__}: {e.message}" for e in caught if e.category is not RunWarning]
    distinct = list(dict.fromkeys(others))[:_MOST_WARNINGS]
    return ours + [without_server_paths(encodable(text)) for text in distinct]


def _unassigned_results(run_context: RunContext, known_digests: set[str]) -> Iterator[str]:
    """Yield a warning if a file that a `documents` helper returned was never stored."""
    results = [each for each in run_context.results or () if not each.is_edited_further]
    if lost := [repr(each.filename) for each in results if each.digest not in known_digests]:
        yield (
            f"The edited {listing(lost)} was never assigned, so it is not stored. Assign what the "
            "documents helper returns to a media property of an editable."
        )


def _files_left_behind(folder: Path, known_digests: set[str]) -> Iterator[str]:
    """Yield a warning if a document or picture was saved in the folder and never uploaded."""
    near_the_top = (path for depth in ("*", "*/*", "*/*/*") for path in folder.glob(depth))
    saved = [path for path in near_the_top if path.suffix.lower() in _DOCUMENTS | _PICTURES]
    lost = [repr(p.name) for p in sorted(saved) if p.is_file() and _digest(p) not in known_digests]
    if lost:
        yield (
            f"{listing(lost)} was saved only to the temporary folder, which is deleted after the "
            "call. To keep a file, pass its bytes to client.ontology.media.upload_media and "
            "assign the result to a media property."
        )


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
