"""Answers the host's request to merge two versions of one file."""

from dataclasses import replace

from functions import documents
from functions.execution.protocol.merge import merge_requests
from functions.execution.protocol.messages import Failure, Report
from functions.execution.worker.inspection.job import explained
from functions.execution.worker.inspection.versions import Version
from ontology.client.backend import Backend
from ontology.errors import Refused, StorageError

_MOST_CONFLICTS = 200
_LONGEST_TEXT = 2_000


def merge_file(body: bytes, backend: Backend) -> tuple[Report, bytes]:
    """Return the report and the merged file for a `MergeRequest`, which is JSON."""
    request = merge_requests.validate_json(body)
    versions = [Version(rid, backend) for rid in (request.base, request.ours, request.theirs)]
    try:
        merged = documents.merge(*(each.as_file() for each in versions))
        return Report(warnings=list(merged.notes)), merged.data
    except documents.MergeConflict as error:
        conflicts = [
            replace(each, ours=_cut(each.ours), theirs=_cut(each.theirs))
            for each in error.conflicts[:_MOST_CONFLICTS]
        ]
        return Report(conflicts=conflicts), b""
    except StorageError as error:
        return Report(Failure.of(error)), b""
    except Exception as error:  # Whatever the cause, the host must be told why there is no merge.
        return Report(Failure.of(Refused(explained(error)))), b""


def _cut(text: str | None) -> str | None:
    return f"{text[:_LONGEST_TEXT]}…" if text and len(text) > _LONGEST_TEXT else text
