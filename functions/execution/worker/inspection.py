"""Compares the files that a plan stores with their predecessors, in a worker that ran no code."""

from functions.documents.comparing import compare
from functions.documents.opc.package import Package
from functions.documents.opening import open_package
from functions.documents.searching import addressed_texts
from functions.documents.soundness import check_sound
from functions.execution.protocol.inspection import (
    FileToInspect,
    InspectionResult,
    inspection_requests,
    inspection_results,
)
from ontology.client.backend import Backend
from ontology.errors import OntologyError
from ontology.media import Media
from ontology.plan import Passage

_MOST_CHANGES = 200
_LONGEST_TEXT = 5000


def inspect_files(body: bytes, backend: Backend) -> bytes:
    """Return an `InspectionResult` for each `FileToInspect`. Both lists are JSON."""
    files = inspection_requests.validate_json(body)
    return inspection_results.dump_json([_inspect(each, backend) for each in files])


def _inspect(file: FileToInspect, backend: Backend) -> InspectionResult:
    """Check that a new file opens, and compare it with the file it replaces or derives from."""
    media = Media.parse(file.new, backend)
    rids = [file.old] if file.old else file.sources
    earlier: dict[Package, str] = {}
    for rid in rids:
        if package := _opened(Media.parse(rid, backend)):
            earlier[package] = rid
    try:
        new = open_package(media)
        alike = (each for each in earlier if each.kind == new.kind)
        old = next((each for each in alike if file.old or _derives(new, each)), None)
        check_sound(new, old)
    except Exception as error:  # Any failure here means that the file does not open.
        fault = str(error) if isinstance(error, OntologyError) else "Its content is malformed."
        is_zip = media.get_media_content().read(4) == b"PK\3\4"
        return InspectionResult(fault=fault, is_damage=is_zip or bool(earlier))
    try:
        diff = compare(old, new) if old else None
    except Exception:  # The old file has a fault of its own.
        return InspectionResult(
            True, losses=["an unknown amount, since the old file cannot be read"]
        )
    if old is None or diff is None:
        return InspectionResult()
    cut = [each.shortened(_LONGEST_TEXT) for each in diff.changes[:_MOST_CHANGES]]
    shown = [Passage(x.address, x.before, x.after) for x in cut]
    return InspectionResult(True, shown, len(diff.changes) - len(shown), diff.losses, earlier[old])


def _opened(media: Media) -> Package | None:
    """Return a file as an Office package, or None if it is not one."""
    try:
        return open_package(media)
    except OntologyError:
        return None


def _derives(new: Package, source: Package) -> bool:
    """Return whether a new file is an edit of `source`: it has its name, or half of its text.

    A summary of a file keeps less than that, and so is not compared with it.
    """
    if new.filename == source.filename:
        return True
    original = _texts_in(source)
    kept = original & _texts_in(new)
    return bool(original) and len(kept) * 2 >= len(original)


def _texts_in(package: Package) -> set[str]:
    return {text for _, text in addressed_texts(package) if text}
