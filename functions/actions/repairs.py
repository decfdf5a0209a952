"""Repairs the workbooks that an action's code saved with openpyxl, for `on_loss = "repair"`.

The code's worker says where each workbook came from, and may lie. So an origin counts only if the
run read that file with the user's rights, or uploaded it. Such code could have called
`documents.reapply` itself, and gains nothing by a lie.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial

from functions.actions.diffs.comparison import read_planned
from functions.actions.diffs.inspector import Inspector, Repaired
from functions.actions.diffs.notes import Notes, diff_of_new
from functions.actions.diffs.stored_files import StoredFile, stored_files
from functions.documents.formats import kind_by_name
from functions.documents.results.origins import Origin
from functions.execution.protocol.messages import Report
from functions.execution.protocol.repair import RepairRequest
from ontology.edits import EditRecord
from ontology.errors import LimitExceeded
from ontology.media import Media, Source, UploadSource
from ontology.plan import FileDiff, Plan, files_in
from ontology.store.read.reader import Reader

_NOT_REPAIRED = "It is stored as openpyxl saved it, since it could not be repaired."


class Repairs:
    """The repairs of one plan, given the reports of the runs that made its edits."""

    def __init__(self, reports: Iterable[Report], snapshot: Reader) -> None:
        self._origins: dict[Source, Origin] = {
            UploadSource(id): origin for each in reports for id, origin in each.origins.items()
        }
        self._snapshot = snapshot
        self._replacements: dict[Source, Media] = {}
        self._failures: dict[Source, str] = {}
        self._notes: list[tuple[Media, Media, list[str]]] = []
        self._first_files: dict[Source, str] = {
            source: origin.first for source, origin in self._origins.items() if not origin.loaded
        }
        """For each upload that lost nothing by accident, the file that it was made from."""

    @property
    def are_needed(self) -> bool:
        return any(each.loaded for each in self._origins.values())

    def make(self, plan: Plan, inspector: Inspector) -> None:
        """Repair the workbooks that a plan stores. The plan must then be made again."""
        stored = {each.source: each for each in files_in(plan.changes)}
        requests = {source: x for source, saved in stored.items() if (x := self._request(saved))}
        results = inspector.repair(list(requests.values()), partial(read_planned, self._snapshot))
        for source, repaired in zip(requests, results, strict=True):
            self._take(stored[source], repaired)
        self._withdraw_uploads(stored)

    def applied_to(self, records: list[EditRecord]) -> list[EditRecord]:
        """Return the edits with each repaired workbook in the place of the one that code saved."""
        return [
            (kind, type_name, key, {name: self._replaced(x) for name, x in values.items()})
            for kind, type_name, key, values in records
        ]

    def with_own_notes(self, notes: Notes) -> Notes:
        """Return the run's notes, with those of each repair before those on what it repaired."""
        return dict(notes) | {
            repaired.file.sha256: list(dict.fromkeys([*own, *notes.get(saved.file.sha256, ())]))
            for saved, repaired, own in self._notes
        }

    def explained_in(self, plan: Plan) -> Plan:
        """Return the plan with advice on only those losses that were not meant."""
        if not self._origins:
            return plan
        return plan.with_diffs(list(self._explained_diffs(plan)))

    def _request(self, saved: Media) -> RepairRequest | None:
        """Return the request to repair a file, or None unless it has an origin that counts."""
        origin = self._origins.get(saved.source)
        if not (origin and origin.loaded and saved.source in self._snapshot.uploads.own):
            return None
        read = self._snapshot.inputs.with_digest(origin.loaded)
        loaded = read or self._uploads.get(origin.loaded)
        return RepairRequest(loaded.rid, saved.rid, origin.is_data_only) if loaded else None

    def _withdraw_uploads(self, stored: Collection[Source]) -> None:
        """Forget the uploads that only served the repairs, or the plan would call them unused."""
        loaded = {each.loaded for each in self._origins.values()}
        of_the_code = {*stored, *self._origins, *self._first_files}
        uploads = self._snapshot.uploads.own
        for source, upload in list(uploads.items()):
            is_handed_over = upload.file.sha256 in loaded and source not in of_the_code
            if is_handed_over or source in self._replacements:
                del uploads[source]

    def _take(self, saved: Media, repaired: Repaired) -> None:
        """Upload the repaired form of a file, or else note why there is none."""
        origin = self._origins[saved.source]
        if first := self._snapshot.inputs.with_digest(origin.first):
            self._snapshot.inputs.set_origin(saved.source, first)
        if repaired.failure:
            self._failures[saved.source] = repaired.failure
            return
        try:
            upload = self._snapshot.upload(repaired.data, saved.file.filename)
        except LimitExceeded as error:
            self._failures[saved.source] = error.message
            return
        self._snapshot.inputs.copy(saved.source, upload.source)
        self._replacements[saved.source] = upload
        self._first_files[upload.source] = origin.first
        self._notes.append((saved, upload, repaired.notes))

    @cached_property
    def _uploads(self) -> dict[str, Media]:
        uploads = self._snapshot.uploads.own.values()
        return {each.file.sha256: Media(each.source, each.file) for each in uploads}

    def _replaced(self, value: object) -> object:
        try:
            replacement = self._replacements.get(Media.parse(value).source)
        except ValueError:  # It is no file.
            return value
        return replacement.rid if replacement else value

    def _explained_diffs(self, plan: Plan) -> Iterator[FileDiff]:
        for file in stored_files(plan.changes, plan.diffs):
            if failure := self._failures.get(file.new.source):
                yield self._with_failure(file, failure)
            elif file.diff and self._has_only_meant_losses(file):
                yield replace(file.diff, loss_advice=None)
            elif file.diff:
                yield file.diff

    def _has_only_meant_losses(self, file: StoredFile) -> bool:
        """Return whether a workbook lacks only what the code had a helper or openpyxl delete."""
        earlier = file.derived_from or file.old
        is_workbook = kind_by_name(file.new.file.filename) == "workbook"
        first = self._first_files.get(file.new.source)
        return is_workbook and earlier is not None and earlier.file.sha256 == first

    def _with_failure(self, file: StoredFile, reason: str) -> FileDiff:
        diff = file.diff or diff_of_new(file)
        if diff.losses:  # The plan will be refused, so only the caller sees this.
            return replace(diff, loss_advice=f"It could not be repaired. {reason}")
        # The reason may quote the original, and a diff is shown to all who may read its versions.
        earlier = file.derived_from or file.old
        may_quote = earlier and earlier.file.sha256 == self._origins[file.new.source].first
        warning = f"{_NOT_REPAIRED} {reason}" if may_quote else _NOT_REPAIRED
        return replace(diff, warnings=[warning, *diff.warnings])
