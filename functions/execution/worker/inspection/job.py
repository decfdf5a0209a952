"""Answers the host's request to inspect one file."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from functions.documents.compare.changes import Diff
from functions.documents.comparing import diff
from functions.documents.formats import kind_by_name
from functions.execution.protocol.inspection import (
    WHOLE_FILE,
    InspectionRequest,
    InspectionResult,
    Page,
    inspection_requests,
    inspection_results,
)
from functions.execution.worker.inspection.damage import problems_of
from functions.execution.worker.inspection.paging import easily_missed_after, page_of
from functions.execution.worker.inspection.versions import Version
from ontology.client.backend import Backend
from ontology.errors import OntologyError, counted
from ontology.plan import FileProblem
from ontology.values import to_wire

_MOST_NOTED = 200
"""How many of a file's warnings, and of its problems, a plan holds."""


def inspect_file(body: bytes, backend: Backend) -> bytes:
    """Return the `InspectionResult` for an `InspectionRequest`. Both are JSON."""
    return inspection_results.dump_json(_inspect(inspection_requests.validate_json(body), backend))


def _inspect(request: InspectionRequest, backend: Backend) -> InspectionResult:
    new = Version(request.new, backend)
    sources = [Version(rid, backend) for rid in request.sources]
    others = [Version(rid, backend) for rid in request.other_inputs]
    if request.old:
        old: Version | None = Version(request.old, backend)
    else:
        old = next(filter(new.derives_from, sources), None)
    result = InspectionResult(compared_with=old.rid if old else None)
    problems: list[FileProblem] = []
    # A failure of either step, for any reason, is reported and does not stop the other.
    if request.should_check:
        try:
            inputs = [each for each in (*sources, *others) if each is not old]
            problems = problems_of(new, old, inputs, request)
            result = replace(result, problems=_first_problems(problems))
        except Exception as error:
            result = replace(result, check_failure=_explained(error))
    if request.should_compare:
        try:
            result = _with_comparison(result, new, old, problems, request.page)
        except Exception as error:
            result = replace(result, failure=_explained(error))
    return result


def _with_comparison(
    result: InspectionResult,
    new: Version,
    old: Version | None,
    problems: Sequence[FileProblem],
    page: Page,
) -> InspectionResult:
    if old and new.fault and old.sha256 != new.sha256:
        return replace(result, failure="The new file does not open.")
    found = _compared(new, old)
    changes, total = page_of(found.changes, page)
    return replace(
        result,
        changes=changes,
        total=total,
        later_changes=easily_missed_after(found.changes, page),
        losses=found.losses,
        warnings=_first_warnings(found.warnings),
        fingerprint=_fingerprint(found, problems, new),
    )


def _compared(new: Version, old: Version | None) -> Diff:
    """Return the diff of two versions. An Office file with no like predecessor counts as new."""
    is_changed = old is not None and old.sha256 != new.sha256
    found = diff(old.as_file(), new.as_file()) if old and is_changed else Diff([])
    if new.package is None:
        return found
    warnings = list(found.warnings)
    if not kind_by_name(new.filename) and not (
        old and old.package and old.filename == new.filename
    ):
        warnings.append(f"{WHOLE_FILE}: It is an Office {new.package.kind}, which its name hides.")
    return replace(found, warnings=list(dict.fromkeys(warnings)))


def _explained(error: Exception) -> str:
    if isinstance(error, OntologyError):
        return error.message
    if isinstance(error, MemoryError):
        return "It needs more memory than [limits] memory_mb allows."
    return (
        f"Its content is malformed, or of a form that is not understood ({type(error).__name__})."
    )


def _fingerprint(found: Diff, problems: Sequence[FileProblem], new: Version) -> str:
    """Return a digest that two files share only if they change in the same way, in any places."""
    digest = hashlib.sha256()
    for change in found.changes:
        digest.update(to_wire((change.kind, change.before, change.after, change.is_tracked)))
    messages = [each.partition(": ")[2] for each in found.warnings]
    digest.update(to_wire((found.losses, messages, [(x.severity, x.message) for x in problems])))
    # The diff of a picture, say, does not spell out its content, so equal words prove nothing.
    if new.package is None and any(each.kind != "text" for each in found.changes):
        digest.update(new.sha256.encode())
    return digest.hexdigest()


def _first_warnings(warnings: list[str]) -> list[str]:
    if len(warnings) <= _MOST_NOTED:
        return warnings
    # The rarest are kept, so that a thousand hidden rows cannot crowd out one macro.
    counts = Counter(each.partition(": ")[2] for each in warnings)
    kept = sorted(warnings, key=lambda each: counts[each.partition(": ")[2]])[:_MOST_NOTED]
    more = counted(len(warnings) - len(kept), "more warning")
    return [*kept, f"{WHOLE_FILE}: It has {more}, which documents.diff lists."]


def _first_problems(problems: list[FileProblem]) -> list[FileProblem]:
    if len(problems) <= _MOST_NOTED:
        return problems
    more = counted(len(problems) - _MOST_NOTED, "more problem")
    rest = FileProblem(WHOLE_FILE, f"It has {more}, which documents.check lists.", "warning")
    return [*problems[:_MOST_NOTED], rest]
