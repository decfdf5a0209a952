"""Gives a plan the diff of each file that it stores."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from functions.actions.diffs.inspector import Inspector, ReadFile
from functions.actions.diffs.stored_files import DisplacedFiles, StoredFile, stored_files
from functions.documents.addresses import WHOLE_FILE
from functions.documents.formats import is_named_pdf, kind_by_name
from functions.execution.protocol.inspection import InspectionRequest, InspectionResult
from functions.loading.catalog import BUILT_IN_ACTIONS
from ontology.errors import StorageError
from ontology.media import Media, PropertySource, UploadSource
from ontology.plan import FileDiff, FileProblem, Passage, Plan
from ontology.store.read.reader import Reader
from ontology.values import to_wire

_FOR_TEXT = (
    "If that is not meant, edit the original with the documents helpers, which keep all that they "
    "are not asked to change: documents.replace changes text, and so does documents.set_text. "
    "With {}, change the text of a run rather than of its paragraph, and edit things in place "
    "rather than build them anew."
)
_LOSS_ADVICE = {
    "document": _FOR_TEXT.format("python-docx"),
    "deck": _FOR_TEXT.format("python-pptx"),
    "workbook": (
        "If that is not meant, edit the original and do not build a new workbook: use helpers such "
        "as documents.set_cells, or load it with openpyxl and store documents.reapply(original, "
        "workbook). Both keep all that you did not change, and calculate the results."
    ),
}


def with_diffs(plan: Plan, snapshot: Reader, inspector: Inspector) -> Plan:
    """Return the plan with a diff of each file that it stores, and the warnings of those diffs."""
    if not any(each.media for each in snapshot.schema):
        return plan
    files = list(stored_files(plan.changes))
    if plan.action not in BUILT_IN_ACTIONS:
        displaced = DisplacedFiles(plan.changes)
        files = [_as_chosen_by_code(each, snapshot, displaced) for each in files]
    return plan.with_diffs(diffs_of(files, inspector, partial(read_planned, snapshot)))


def diffs_of(files: Sequence[StoredFile], inspector: Inspector, read: ReadFile) -> list[FileDiff]:
    """Return the files' diffs. A new file has none, unless there is something to say about it."""
    wanted = [each for each in files if _needs_worker(each, read)]
    results = inspector.inspect([_request(each) for each in wanted], read)
    diffs = map(_file_diff, wanted, results)
    return [x for x in diffs if not x.is_new or x.changes or x.warnings or x.problems]


def read_planned(snapshot: Reader, media: Media) -> bytes:
    """Read a file that the plan or its code has already shown the user's right to.

    `Reader.read_media` would count as one of the action's reads, which the commit repeats.
    """
    if isinstance(media.source, UploadSource) and (upload := snapshot.check_source(media)):
        return upload.read()
    return snapshot.stored(media.file).read()


def _as_chosen_by_code(file: StoredFile, snapshot: Reader, displaced: DisplacedFiles) -> StoredFile:
    """Return the file with those that the action's code may have made it from."""
    inputs = snapshot.inputs.of_upload(file.new.source)
    likely, read = (inputs.likely, inputs.all) if inputs else ([], [])
    sources = []
    if not file.old:
        candidates = dict.fromkeys([*likely, *displaced.possible_sources(file.new)])
        # Only a file that an object holds can be shown to a reviewer as the earlier version.
        sources = [each for each in candidates if isinstance(each.source, PropertySource)]
    return replace(
        file,
        is_from_code=True,
        is_written_by_code=inputs is not None,
        sources=sources,
        other_inputs=[each for each in read if each not in sources and each != file.old],
    )


def _needs_worker(file: StoredFile, read: ReadFile) -> bool:
    """Return whether a file has an earlier version, or may be an Office file under any name.

    A PDF that code has made needs one too, to say what it holds.
    """
    name = file.new.file.filename
    if file.is_written_by_code and is_named_pdf(name):
        return True
    if file.old or kind_by_name(name) or any(x.file.filename == name for x in file.sources):
        return True
    try:
        return read(file.new).startswith(b"PK")
    except StorageError:  # The diff will say that it cannot be read.
        return True


def _request(file: StoredFile) -> InspectionRequest:
    return InspectionRequest(
        file.new.rid,
        file.old.rid if file.old else None,
        [each.rid for each in file.sources],
        [each.rid for each in file.other_inputs],
        is_from_code=file.is_from_code,
        is_written_by_code=file.is_written_by_code,
    )


def _file_diff(file: StoredFile, found: InspectionResult) -> FileDiff:
    kind = kind_by_name(file.new.file.filename)
    source = next((each.rid for each in file.sources if each.rid == found.compared_with), None)
    diff = FileDiff(
        file.change.type,
        file.change.key,
        file.name,
        file.new.file.filename,
        found.changes,
        found.total - len(found.changes),
        found.losses,
        later_changes=found.later_changes,
        more_checked=found.more_checked,
        odd_changes=found.odd_changes,
        derived_from=source,
        warnings=found.warnings,
        problems=_problems(file, found),
        fingerprint=found.fingerprint,
        is_new=not (file.old or source),
        loss_advice=_LOSS_ADVICE[kind] if kind and found.losses and file.is_from_code else None,
    )
    return _as_failed(diff, file, found.failure) if found.failure else diff


def _problems(file: StoredFile, found: InspectionResult) -> list[FileProblem]:
    """Return a file's new problems. One that code wrote counts as damaged until it is checked."""
    if found.check_failure is None:
        return found.problems
    message = f"It could not be checked for damage. {found.check_failure}"
    if file.is_written_by_code and kind_by_name(file.new.file.filename):
        return [FileProblem(str(WHOLE_FILE), message, "damage", by_code=True)]
    if found.check_failure == found.failure:
        return []  # The diff already says so.
    return [FileProblem(str(WHOLE_FILE), message, "warning")]


def _as_failed(diff: FileDiff, file: StoredFile, why: str) -> FileDiff:
    """Return the diff of a file that was not compared. It is neither empty nor like any other's."""
    contents = [each.file.sha256 for each in (file.old, file.new) if each]
    verb = "checked" if diff.is_new else "compared"
    return replace(
        diff,
        changes=[Passage(str(WHOLE_FILE), None, f"Its content was not {verb}. {why}", "other")],
        more_changes=0,
        fingerprint=hashlib.sha256(to_wire(contents)).hexdigest(),
        failure=why,
    )
