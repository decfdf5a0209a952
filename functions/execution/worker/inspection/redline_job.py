"""Answers the host's request for a redline of one Word file."""

from functions.documents.editing.notes import noteworthy
from functions.documents.editing.redlining import redline
from functions.execution.protocol.messages import Failure, Report
from functions.execution.protocol.redline import redline_requests
from functions.execution.worker.inspection.job import explained
from functions.execution.worker.inspection.versions import Version
from ontology.client.backend import Backend
from ontology.errors import Refused


def redline_file(body: bytes, backend: Backend) -> tuple[Report, bytes]:
    """Return the report and the redline for a `RedlineRequest`, which is JSON."""
    request = redline_requests.validate_json(body)
    try:
        before, after = Version(request.before, backend), Version(request.after, backend)
        marked = redline(before.as_file(), after.as_file())
        return Report(warnings=noteworthy(marked.notes)), marked.data
    except Exception as error:  # Whatever the cause, the reviewer must be told why there is none.
        return Report(Failure.of(Refused(explained(error)))), b""
