"""Answers the host's request to inspect one file."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from functions.documents.addresses import WHOLE_FILE
from functions.documents.compare.changes import Alert, Diff, distinct
from functions.documents.comparing import alerts_about_new, compare, diff
from functions.documents.formats import kind_by_name
from functions.execution.protocol.inspection import (
    InspectionRequest,
    InspectionResult,
    inspection_requests,
    inspection_results,
)
from functions.execution.worker.inspection.damage import problems_of
from functions.execution.worker.inspection.new_files import opening_of_office_file, opening_of_pdf
from functions.execution.worker.inspection.origins import origin_of
from functions.execution.worker.inspection.paging import notable_after, odd_after, page_of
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
    old = Version(request.old, backend) if request.old else origin_of(new, sources)
    is_by_code = request.is_written_by_code
    found, failure = _compared(new, old, is_by_code) if request.should_compare else (Diff([]), None)
    if is_by_code and request.should_compare:
        about = _opening(new, old)
        found = Diff([*about.changes, *found.changes], found.losses, [*about.alerts, *found.alerts])
    problems: list[FileProblem] = []
    check_failure = None
    if request.should_check:
        try:
            inputs = [each for each in (*sources, *others) if each is not old]
            problems = problems_of(new, old, inputs, request)
        except Exception as error:  # Whatever the cause, the plan must say that it is unchecked.
            check_failure = explained(error)
        is_compared = request.should_compare and not failure
        further = _further_alerts(new, old if is_compared else None, is_by_code)
        found = replace(found, alerts=distinct([*found.alerts, *further]))
    changes, total = page_of(found.changes, request.page)
    later = odd_after(found.changes, request.page, new.filename)
    return InspectionResult(
        changes=changes,
        total=total,
        later_changes=notable_after(found.changes, request.page, later.kept),
        more_checked=later.checked,
        odd_changes=later.reasons,
        losses=found.losses,
        warnings=[str(each) for each in _first_alerts(found.alerts)],
        problems=_first_problems(problems),
        fingerprint=_fingerprint(found, problems, new),
        compared_with=old.rid if old else None,
        failure=failure,
        check_failure=check_failure,
    )


def _compared(new: Version, old: Version | None, is_by_code: bool) -> tuple[Diff, str | None]:
    """Return the diff of two versions or, if that fails, an empty one with the reason."""
    if old is None or old.sha256 == new.sha256:
        return Diff([]), None
    try:
        if old.package and new.package:
            return compare(old.package, new.package, is_by_code=is_by_code), None
        return diff(old.as_file(), new.as_file()), None
    except Exception as error:  # Whatever the cause, the plan must say that it is not compared.
        return Diff([]), explained(error)


def _opening(new: Version, old: Version | None) -> Diff:
    """Return how a PDF or an Office file begins, unless its diff shows what it holds."""
    if (pdf := new.pdf) and not (old and old.pdf):
        return opening_of_pdf(pdf)
    if new.package and old is None:
        with suppress(Exception):  # The check says why its text cannot be read.
            return opening_of_office_file(new.package)
    return Diff([])


def _further_alerts(new: Version, compared: Version | None, is_by_code: bool) -> Iterator[Alert]:
    """Yield the alerts that an Office file's diff with the version `compared` cannot give."""
    if new.package is None:
        return
    is_like_earlier = compared is not None and new.is_same_kind(compared)
    if not is_like_earlier:
        try:
            yield from alerts_about_new(new.package, is_by_code=is_by_code)
        except Exception as error:
            yield Alert(WHOLE_FILE, f"It was not searched for hidden content. {explained(error)}")
    had_this_name = compared is not None and compared.filename == new.filename
    if not kind_by_name(new.filename) and not (is_like_earlier and had_this_name):
        yield Alert(WHOLE_FILE, f"It is an Office {new.package.kind}, which its name hides.")


def explained(error: Exception) -> str:
    """Return a sentence that tells a reviewer why the work on a file failed."""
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
    # Calculated results follow from the edits, and from figures that differ from file to file.
    for change in (each for each in found.changes if not each.calculated_by):
        digest.update(to_wire((change.kind, change.before, change.after, change.is_tracked)))
    messages = [each.message for each in found.alerts]
    digest.update(to_wire((found.losses, messages, [(x.severity, x.message) for x in problems])))
    # The diff of a picture, say, does not spell out its content, so equal words prove nothing.
    if new.package is None and any(each.kind != "text" for each in found.changes):
        digest.update(new.sha256.encode())
    return digest.hexdigest()


def _first_alerts(alerts: list[Alert]) -> list[Alert]:
    if len(alerts) <= _MOST_NOTED:
        return alerts
    # The rarest are kept, so that a thousand hidden rows cannot crowd out one macro.
    counts = Counter(each.message for each in alerts)
    kept = sorted(alerts, key=lambda each: counts[each.message])[:_MOST_NOTED]
    more = counted(len(alerts) - len(kept), "more warning")
    return [*kept, Alert(WHOLE_FILE, f"It has {more}, which documents.diff lists.")]


def _first_problems(problems: list[FileProblem]) -> list[FileProblem]:
    if len(problems) <= _MOST_NOTED:
        return problems
    more = counted(len(problems) - _MOST_NOTED, "more problem")
    rest = FileProblem(str(WHOLE_FILE), f"It has {more}, which documents.check lists.", "warning")
    return [*problems[:_MOST_NOTED], rest]
