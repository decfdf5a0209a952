"""Repairs the workbooks that an action's code saved with openpyxl, for `on_loss = "repair"`.

The code's worker says where each workbook came from, and may lie. So an origin counts only if the
run read that file with the user's rights, or uploaded it. Such code could have called
`documents.reapply` itself, and gains nothing by a lie. The diff still comes from the bytes.
A false claim to have meant a loss still leaves its warning: "repair" guards only against accidents.
"""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property, partial

from functions.actions.diffs.comparison import read_planned
from functions.actions.diffs.inspector import Inspector, MadeFile
from functions.actions.diffs.notes import Notes, diff_of_new
from functions.actions.diffs.stored_files import StoredFile, stored_files
from functions.documents.formats import kind_by_name
from functions.documents.results.origins import Origin
from functions.execution.protocol.messages import Report
from functions.execution.protocol.repair import RepairRequest
from ontology.edits import EditRecord
from ontology.errors import LimitExceeded
from ontology.media import Media, Source, UploadSource
from ontology.plan import FileDiff, Plan, files_among, files_in
from ontology.store.read.reader import Reader

_NOT_REPAIRED = "It is stored as openpyxl saved it, since it could not be repaired."
_IF_MEANT = (
    "If it is meant to be a different workbook, keep the original, and store this one in an empty "
    "property under another name."
)
_IF_MEANT_IN_TEXT = (
    "If it is meant, remove those with the helpers, such as documents.delete, in a call that does "
    "nothing else to the file."
)


class Repairs:
    """The repairs of one plan, given the reports of the runs that made its edits."""

    def __init__(self, reports: Collection[Report], snapshot: Reader) -> None:
        self._origins: dict[Source, Origin] = {
            UploadSource(id): origin for each in reports for id, origin in each.origins.items()
        }
        self._meant_losses = {loss for each in reports for loss in each.meant_losses}
        self._snapshot = snapshot
        self._replacements: dict[Source, Media] = {}
        self._failures: dict[Source, str] = {}

    @property
    def are_needed(self) -> bool:
        return any(each.loaded for each in self._origins.values())

    def record_origins(self) -> None:
        """Have a new file compared with the one that its edits started from, if it is like that."""
        for upload, origin in self._origins.items():
            self._snapshot.inputs.put_first(upload, origin.first)

    def make(self, plan: Plan, inspector: Inspector, notes: Notes) -> dict[str, list[str]]:
        """Repair the workbooks that a plan stores. The plan must then be made again.

        Return the notes on each repaired file: its own, and those on the file that it replaces.
        """
        stored = {each.source: each for each in files_in(plan.changes)}
        requests = {source: x for source, saved in stored.items() if (x := self._request(saved))}
        results = inspector.repair(list(requests.values()), partial(read_planned, self._snapshot))
        new_notes = {}
        for source, repaired in zip(requests, results, strict=True):
            if upload := self._replace(stored[source], repaired):
                found = [*repaired.notes, *notes.get(stored[source].file.sha256, ())]
                new_notes[upload.file.sha256] = list(dict.fromkeys(found))
        self._withdraw_uploads(stored)
        return new_notes

    def applied_to(self, records: list[EditRecord]) -> list[EditRecord]:
        """Return the edits with each repaired workbook in the place of the one that code saved."""
        return [
            (kind, type_name, key, {name: self._replaced(x) for name, x in values.items()})
            for kind, type_name, key, values in records
        ]

    def judged(self, plan: Plan) -> Plan:
        """Return the plan with diffs that say which repairs failed, and which losses may pass."""
        if not (plan.diffs or self._failures):
            return plan
        displaced = {x for each in plan.changes for x in files_among(each.before).values()}
        diffs = (self._judged(each, displaced) for each in stored_files(plan.changes, plan.diffs))
        return plan.with_diffs([each for each in diffs if each])

    def _request(self, saved: Media) -> RepairRequest | None:
        """Return the request to repair a file, or None unless it has an origin that counts."""
        origin = self._origins.get(saved.source)
        if not (origin and origin.loaded and saved.source in self._snapshot.uploads.own):
            return None
        read = self._snapshot.inputs.with_digest(origin.loaded)
        loaded = read or self._uploads.get(origin.loaded)
        return RepairRequest(loaded.rid, saved.rid, origin.is_data_only) if loaded else None

    @cached_property
    def _uploads(self) -> dict[str, Media]:
        uploads = self._snapshot.uploads.own.values()
        return {each.file.sha256: Media(each.source, each.file) for each in uploads}

    def _replace(self, saved: Media, repaired: MadeFile) -> Media | None:
        """Upload the repaired form of a file and return it, or else record why there is none."""
        first = self._origins[saved.source].first
        self._snapshot.inputs.set_origin(saved.source, first)
        if repaired.failure:
            self._failures[saved.source] = repaired.failure
            return None
        try:
            upload = self._snapshot.upload(repaired.data, saved.file.filename)
        except LimitExceeded as error:
            self._failures[saved.source] = error.message
            return None
        self._snapshot.inputs.copy(saved.source, upload.source)
        self._origins[upload.source] = Origin(first)  # As if only the helpers had made it.
        self._replacements[saved.source] = upload
        return upload

    def _withdraw_uploads(self, stored: Collection[Source]) -> None:
        """Forget the uploads that only served the repairs, or the plan would call them unused."""
        loaded = {each.loaded for each in self._origins.values()}
        of_the_code = {*stored, *self._origins}
        uploads = self._snapshot.uploads.own
        for source, upload in list(uploads.items()):
            is_handed_over = upload.file.sha256 in loaded and source not in of_the_code
            if is_handed_over or source in self._replacements:
                del uploads[source]

    def _replaced(self, value: object) -> object:
        try:
            replacement = self._replacements.get(Media.parse(value).source)
        except ValueError:  # It is no file.
            return value
        return replacement.rid if replacement else value

    def _judged(self, file: StoredFile, displaced: Collection[Media]) -> FileDiff | None:
        diff, origin = file.diff, self._origins.get(file.new.source)
        earlier = file.derived_from or file.old
        is_edit_of_earlier = bool(origin and earlier and origin.first == earlier.file.sha256)
        if failure := self._failures.get(file.new.source):
            return _with_failure(diff or diff_of_new(file), failure, may_quote=is_edit_of_earlier)
        if not (diff and diff.losses and (kind := kind_by_name(diff.filename))):
            return diff
        is_meant = kind != "workbook" and self._meant_losses.issuperset(diff.losses)
        # A file that joins several may be compared with one that its edits did not start from.
        loses_no_other = is_edit_of_earlier or _is_beside_its_source(file, displaced)
        if is_meant or (self._is_by_helpers(origin) and loses_no_other):
            return replace(diff, is_loss_allowed=True, loss_advice=None)
        if kind != "workbook":
            return replace(diff, loss_advice=f"{diff.loss_advice} {_IF_MEANT_IN_TEXT}")
        if _is_beside_its_source(file, displaced):
            return replace(diff, is_loss_allowed=True)
        return replace(diff, loss_advice=f"{diff.loss_advice} {_IF_MEANT}")

    def _is_by_helpers(self, origin: Origin | None) -> bool:
        """Return whether the helpers alone made a file, from one that the run read."""
        if origin is None or origin.loaded:
            return False
        return self._snapshot.inputs.with_digest(origin.first) is not None


def _is_beside_its_source(file: StoredFile, displaced: Collection[Media]) -> bool:
    """Return whether a file is an extract, say, with a name of its own, whose source stays."""
    source = file.derived_from
    if source is None or source in displaced:
        return False
    return source.file.filename != file.new.file.filename


def _with_failure(diff: FileDiff, reason: str, *, may_quote: bool) -> FileDiff:
    """Return the diff of a file whose repair failed.

    The reason may quote the original, and a diff is shown to all who may read its two versions.
    """
    if diff.losses:  # The plan will be refused, so only the caller sees this.
        return replace(diff, loss_advice=f"It could not be repaired. {reason}")
    warning = f"{_NOT_REPAIRED} {reason}" if may_quote else _NOT_REPAIRED
    return replace(diff, warnings=[warning, *diff.warnings])
