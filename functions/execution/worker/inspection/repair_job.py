"""Answers the host's request to repair one workbook."""

from functions.documents.workbook.repairing.repair import repair
from functions.execution.protocol.messages import Failure, Report
from functions.execution.protocol.repair import repair_requests
from functions.execution.worker.inspection.job import explained
from functions.execution.worker.inspection.versions import Version
from ontology.client.backend import Backend
from ontology.errors import Refused


def repair_file(body: bytes, backend: Backend) -> tuple[Report, bytes]:
    """Return the report and the repaired file for a `RepairRequest`, which is JSON."""
    request = repair_requests.validate_json(body)
    try:
        original, saved = Version(request.original, backend), Version(request.saved, backend)
        repaired = repair(
            original.fetch(), saved.fetch(), saved.filename, is_data_only=request.is_data_only
        )
        return Report(warnings=repaired.notes), repaired.data
    except Exception as error:  # Whatever the cause, the plan must say why there was no repair.
        return Report(Failure.of(Refused(explained(error)))), b""
