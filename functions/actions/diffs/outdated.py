"""Compares anew the files of a proposal that an earlier version left waiting.

That version compared only the text and cells of Office files, and not for every action.
"""

import json
from dataclasses import replace

from functions.actions.diffs.comparison import diffs_of
from functions.actions.diffs.inspector import Inspector
from functions.actions.diffs.stored_files import StoredFile, stored_files
from functions.loading.catalog import BUILT_IN_ACTIONS
from ontology.file_warnings import label_of
from ontology.media import UploadSource
from ontology.plan import FileDiff, Plan
from ontology.store.read.reader import Reader


class OutdatedProposals:
    """Remembers the new diffs, so that those which an approver is shown are those approved.

    The stored proposal is left as it is. Approving it writes the new diffs into the history.
    """

    def __init__(self, inspector: Inspector) -> None:
        self._inspector = inspector
        self._diffs: dict[str, list[FileDiff]] = {}

    def compared_anew(self, id: str, plan: Plan, reader: Reader) -> Plan:
        """Return the whole plan of the proposal with this id, with new diffs and their warnings."""
        diffs = self._diffs.get(id)
        if diffs is None:
            files = [_as_proposed(each, plan) for each in stored_files(plan.changes, plan.diffs)]
            diffs = diffs_of(files, self._inspector, lambda x: reader.stored(x.file).read())
            if not any(each.failure for each in diffs):  # Otherwise another try may succeed.
                self._diffs[id] = diffs
        old_losses = tuple(f"{label_of(each)} drops " for each in plan.diffs)
        warnings = [each for each in plan.warnings if not each.startswith(old_losses)]
        return replace(plan, warnings=warnings, has_outdated_diffs=False).with_diffs(diffs)


def _as_proposed(file: StoredFile, plan: Plan) -> StoredFile:
    """Return the file with what the proposal still tells of where it came from."""
    if plan.action in BUILT_IN_ACTIONS:
        return file
    parameters = json.dumps(plan.parameters)
    was_given = file.new.file.sha256 in parameters or file.new.rid in parameters
    return replace(
        file,
        is_from_code=True,
        is_written_by_code=isinstance(file.new.source, UploadSource) and not was_given,
        sources=[file.derived_from] if file.derived_from else [],
    )
