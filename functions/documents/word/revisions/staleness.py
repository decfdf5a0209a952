"""Names the references that settled revisions have left out of date, as Word too leaves them."""

import re
from collections.abc import Iterator

from functions.documents.findings import Finding, Version
from functions.documents.opc.archive import Snapshot
from functions.documents.opc.package import Package
from functions.documents.word.checking.fields import check_fields
from functions.documents.word.checking.staleness import check_references
from functions.documents.word.references.watching import has_references
from functions.documents.word.revisions.marks import marked_stories, marks_in
from functions.documents.word.revisions.settling import settle
from ontology.errors import listing


def notes_on_stale_references(given: Snapshot, settled: Package) -> Iterator[str]:
    """Yield a note if references are wrong that were right before any of the tracked changes.

    Until the body's last revision is settled, nobody knows what its numbers will be.
    """
    if marks_in(settled.xml(settled.main)) or not has_references(settled):
        return
    original = Package(given)
    settle(original, marked_stories(original), accept=False)
    if not (found := _findings(Version(settled, original))):
        return
    known = {each.identity for each in _findings(Version(original, settled, is_old=True))}
    if stale := [_without_mend(x) for x in found if x.identity not in known]:
        yield (
            f"These references are now out of date: {listing(stale, separator='; ')}. To mend "
            "them, call update_references(result, before=reject(file))."
        )


def _without_mend(finding: Finding) -> str:
    return re.split(r"\. (?:Call|Put|Change) ", finding.message)[0]


def _findings(version: Version) -> list[Finding]:
    version.package.forget_views()
    return [*check_references(version), *check_fields(version)]
