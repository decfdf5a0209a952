"""Compares the files that a plan stores with their predecessors, in a worker that ran no code."""

from functions.documents.comparing import compare
from functions.documents.package import Package
from functions.documents.searching import addressed_texts
from functions.documents.soundness import check_sound
from functions.execution.protocol.inspection import Candidate, Verdict, candidates, verdicts
from ontology.client.backend import Backend
from ontology.errors import OntologyError
from ontology.media import Media

_MOST_CHANGES = 200
_LONGEST_TEXT = 5000


def inspect_files(body: bytes, backend: Backend) -> bytes:
    return verdicts.dump_json([_verdict(each, backend) for each in candidates.validate_json(body)])


def _verdict(candidate: Candidate, backend: Backend) -> Verdict:
    media = Media.parse(candidate.new, backend)
    rids = [candidate.old] if candidate.old else candidate.sources
    earlier = {package: rid for rid in rids if (package := _opened(Media.parse(rid, backend)))}
    try:
        new = Package(media)
        alike = (each for each in earlier if each.kind == new.kind)
        old = next((each for each in alike if candidate.old or _derives(new, each)), None)
        check_sound(new, old)
    except Exception as error:  # Whatever stops us, it does not open.
        fault = str(error) if isinstance(error, OntologyError) else "Its content is malformed."
        is_zip = media.get_media_content().read(4) == b"PK\3\4"
        return Verdict(fault=fault, is_damage=is_zip or bool(earlier))
    try:
        diff = compare(old, new) if old else None
    except Exception:  # The old file has a fault of its own.
        return Verdict(True, losses=["an unknown amount, since the old file cannot be read"])
    if old is None or diff is None:
        return Verdict()
    shown = [each.shortened(_LONGEST_TEXT) for each in diff.changes[:_MOST_CHANGES]]
    return Verdict(True, shown, len(diff.changes) - len(shown), diff.losses, earlier[old])


def _opened(media: Media) -> Package | None:
    try:
        return Package(media)
    except OntologyError:
        return None


def _derives(new: Package, source: Package) -> bool:
    """By its name, or by keeping half of the text. A summary of a file is no edit of it."""
    if new.filename == source.filename:
        return True
    had, has = ({text for _, text in addressed_texts(each) if text} for each in (source, new))
    return len(had & has) * 2 >= len(had) > 0
