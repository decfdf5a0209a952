"""Adds a diff of each changed Office file to a plan. Workers parse the files, never the host."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from functions.documents.formats import kind_by_name
from functions.execution.host.supervisor import run_job
from functions.execution.protocol.inspection import (
    FileToInspect,
    InspectionResult,
    inspection_requests,
    inspection_results,
)
from functions.execution.protocol.messages import Inspection
from functions.execution.sandbox.backend import SandboxBackend
from functions.loading.config import Limits
from ontology.errors import InvalidEdits, brief, listing
from ontology.media import Media
from ontology.plan import Change, FileDiff, Passage, Plan
from ontology.store.read.reader import Reader

_LEAST_SECONDS = 60
_FILES_IN_A_JOB = 100
_MENDS = {
    "workbook": "documents.set_cells, or documents.reapply after openpyxl",
    "document": "documents.replace, which changes only the matched characters",
    "deck": "documents.replace, which changes only the matched characters",
}


def with_diffs(plan: Plan, snapshot: Reader, sandbox: SandboxBackend, limits: Limits) -> Plan:
    """Return the plan with a diff of each Office file that it stores.

    Raise `InvalidEdits` if a file would no longer open.
    """
    if not any(each.media for each in snapshot.schema):
        return plan
    files = list(_office_files(plan))
    if not files:
        return plan
    wanted = [_file_to_inspect(change, name, new, snapshot) for change, name, new in files]
    diffs, warnings = [], []
    for (change, name, new), found in zip(
        files, _inspected(wanted, snapshot, sandbox, limits), strict=True
    ):
        where = f"The {name} of {snapshot.schema.types[change.type].label(change.key)}"
        if found.is_damage:
            raise InvalidEdits(
                f"{where} would not open, so nothing was changed. {found.fault} If code made it, "
                "save it whole, or use the documents helpers."
            )
        if found.fault:
            warnings.append(f"{where} does not open. {found.fault}")
        if found.is_compared:
            diffs.append(_file_diff(change, name, new, found))
    return replace(plan, diffs=diffs, warnings=[*loss_warnings(diffs), *warnings, *plan.warnings])


def loss_warnings(diffs: Sequence[FileDiff]) -> list[str]:
    """Return a warning for each file that drops something, such as a chart."""
    return [
        f"{each.filename!r} ({each.type} {brief(each.key)}) drops {listing(each.losses, 12)}. If "
        f"that is not meant, use {_MENDS[kind_by_name(each.filename) or 'deck']}."
        for each in diffs
        if each.losses
    ]


def _office_files(plan: Plan) -> Iterator[tuple[Change, str, Media]]:
    """Yield each Office file that the plan stores, with its change and its property."""
    for change in plan.changes:
        for name, value in (change.after or {}).items():
            if isinstance(value, Media) and kind_by_name(value.file.filename):
                yield change, name, value


def _file_diff(change: Change, name: str, new: Media, found: InspectionResult) -> FileDiff:
    passages = [Passage(each.address, each.before, each.after) for each in found.changes]
    source = None if (change.before or {}).get(name) else found.compared_with
    place = change.type, change.key, name, new.file.filename
    return FileDiff(*place, passages, found.more_changes, found.losses, source)


def _file_to_inspect(change: Change, name: str, new: Media, snapshot: Reader) -> FileToInspect:
    old = (change.before or {}).get(name)
    sources = [each.rid for each in snapshot.read_before.get(new.source, ())]
    return FileToInspect(new.rid, old.rid if old else None, sources)


def _inspected(
    wanted: list[FileToInspect], snapshot: Reader, sandbox: SandboxBackend, limits: Limits
) -> Iterator[InspectionResult]:
    """Have fresh workers compare the files, and yield their results in order.

    Each job has a time limit of its own. Its reads are not recorded, since they are not the
    action's, and the commit need not repeat them.
    """
    budget = limits.model_copy(
        update={"timeout_seconds": max(limits.timeout_seconds, _LEAST_SECONDS)}
    )
    recording, snapshot.reads = snapshot.reads, None
    try:
        for start in range(0, len(wanted), _FILES_IN_A_JOB):
            body = inspection_requests.dump_json(wanted[start : start + _FILES_IN_A_JOB])
            with sandbox.worker() as worker:
                run = run_job(sandbox, worker, Inspection(), body, snapshot, budget)
            if run.report.failure:
                raise InvalidEdits(
                    "The changed files could not be checked, so nothing was changed. Change fewer "
                    f"or smaller ones at a time. {run.report.failure.message}"
                )
            yield from inspection_results.validate_json(run.result)
    finally:
        snapshot.reads = recording
