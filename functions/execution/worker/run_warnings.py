"""Words the warnings after a run: the code's own, and those about files that it did not store."""

import hashlib
import re
import warnings
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from functions.documents.formats import SUFFIXES, kind_by_name
from functions.documents.opc.archive import Archive
from functions.documents.results.ledger import Ledger
from functions.documents.results.wording import words_in
from functions.execution.invocation.invoke import RunWarning
from functions.execution.worker.pipe_backend import PipeBackend
from functions.loading.server_paths import without_server_paths
from functions.loading.tracebacks import encodable
from ontology.errors import OntologyError, listing
from ontology.media import Media

_KEPT_SUFFIXES = {
    *(suffix for suffixes in SUFFIXES.values() for suffix in suffixes),
    *(".csv", ".pdf", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".tif", ".tiff", ".bmp"),
}
_MOST_WARNINGS = 5
_MOST_DRAFTS = 100
# openpyxl says these as it loads a workbook, before anyone knows if it will be saved. What a stored
# workbook has really lost is in the plan.
_LOSS_FORECAST = re.compile(
    r"will be (removed|lost|discarded|ignored)|being dropped|Unable to read chart"
    r"|Workbook contains no|Print area cannot be set|cannot be located|Unknown type for"
)


def warnings_after(
    caught: list[warnings.WarningMessage], ledger: Ledger, folder: Path, backend: PipeBackend
) -> list[str]:
    """Return the warnings of a run that has ended."""
    return [
        *_python_warnings(caught),
        *_dropped_results(ledger, backend.digests),
        *_files_left_behind(folder, ledger, backend),
    ]


def _python_warnings(caught: list[warnings.WarningMessage]) -> list[str]:
    """Return ontofn's own warnings, and the first few distinct ones from the code or a library."""
    ours = [str(each.message) for each in caught if each.category is RunWarning]
    others = [
        f"{each.category.__name__}: {each.message}"
        for each in caught
        if each.category is not RunWarning and not _is_loss_forecast(each)
    ]
    distinct = list(dict.fromkeys(others))[:_MOST_WARNINGS]
    return ours + [without_server_paths(encodable(text)) for text in distinct]


def _is_loss_forecast(warning: warnings.WarningMessage) -> bool:
    is_from_openpyxl = "openpyxl" in Path(warning.filename).parts
    return is_from_openpyxl and bool(_LOSS_FORECAST.search(str(warning.message)))


def _dropped_results(ledger: Ledger, known_digests: set[str]) -> Iterator[str]:
    """Yield a warning if a file that a `documents` helper returned was never stored."""
    if names := [repr(name) for name in dict.fromkeys(ledger.dropped(known_digests))]:
        yield (
            f"The edited {listing(names)} was never assigned, so it is not stored. A helper leaves "
            "the file that it is given as it was. Assign what it returns to a media property, as "
            "in `edits.objects.<Type>.edit(key).<property> = edited`."
        )


def _files_left_behind(folder: Path, ledger: Ledger, backend: PipeBackend) -> Iterator[str]:
    """Yield a warning if a document or picture was saved in the folder and went into no upload."""
    unknown = []
    for path in _saved_files(folder):
        digest = _digest(path)
        if digest not in backend.digests and not ledger.has_made(digest):
            unknown.append(path)
    if lost := _not_within(backend.uploaded, unknown):
        names = [repr(str(path.relative_to(folder))) for path in lost]
        yield (
            f"{listing(names)} was saved only to the temporary folder, which is deleted after the "
            "call. To keep a file, assign `client.ontology.media.upload_media(open("
            f"{names[0]}, 'rb').read(), {lost[0].name!r})` to a media property in the same call."
        )


def _saved_files(folder: Path) -> list[Path]:
    near_the_top = (path for depth in ("*", "*/*", "*/*/*") for path in folder.glob(depth))
    return sorted(x for x in near_the_top if x.suffix.lower() in _KEPT_SUFFIXES and x.is_file())


def _not_within(uploads: Iterable[Media], paths: list[Path]) -> list[Path]:
    """Return the files that are neither embedded in an uploaded Office file nor drafts of one."""
    offices = [each for each in uploads if kind_by_name(each.file.filename)]
    if not offices or not paths:
        return paths
    checksums = {path: zlib.crc32(path.read_bytes()) for path in paths}
    drafts = [path for path in paths if kind_by_name(path.name)][:_MOST_DRAFTS]
    draft_words = {path: words for path in drafts if (words := words_in(path.read_bytes()))}
    embedded: set[int] = set()
    superseded: set[Path] = set()
    for upload in offices:
        data = upload.get_media_content().getvalue()
        embedded |= _checksums_in(data)
        if len(superseded) < len(draft_words):
            words = words_in(data)
            superseded |= {path for path, own in draft_words.items() if own <= words}
    return [path for path in paths if path not in superseded and checksums[path] not in embedded]


def _checksums_in(data: bytes) -> set[int]:
    try:
        return {part.info.CRC for part in Archive(data, "The file").entries}
    except OntologyError:
        return set()


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
