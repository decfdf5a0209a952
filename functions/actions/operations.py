"""The kinds of request that change the data: call an action, undo, import and upload.

`Project.preview_operation` turns any operation into a plan, and `Project.submit` commits it. So all
of them get idempotency keys, reruns after a conflict, approval and cancellation in the same way.
"""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from functions.actions.parameters import recorded_parameters
from functions.actions.runner import Runner
from functions.actions.seen_values import Seen, check_seen
from functions.loading.catalog import IMPORT, UPLOAD
from functions.present.json_data import to_json_data
from ontology.client.calls import Arguments
from ontology.edits import ModifyObject, ObjectLocator, OntologyEdit
from ontology.history.log import Log
from ontology.history.undoing.planning import UNDO
from ontology.plan import Change, Plan
from ontology.progress import Track, untracked
from ontology.schema.model import TypeSchema
from ontology.store.read.reader import Reader
from ontology.transfer.edit_source import BuiltEdits, EditSource
from ontology.transfer.reading.table import ReadingOptions


class Operation(ABC):
    """A request to change the data. `action` is its name in the history and in `ontofn.toml`."""

    action: str

    @abstractmethod
    def plan(self, runner: Runner) -> Plan:
        """Work out the changes on a fresh snapshot of the data."""

    @abstractmethod
    def identities(self) -> list[Any]:
        """Return one or more descriptions of the request as JSON data, for its idempotency key.

        A later request with the same key counts as a retry if any of its descriptions matches.
        """

    def check(self, runner: Runner, *, is_preview: bool) -> None:
        """Raise an error if the user may not submit this operation, or may not preview it."""
        runner.catalog.check_offered(self.action)

    def is_repeatable(self, runner: Runner) -> bool:
        """Return whether this operation may be planned again after a conflict."""
        return True


@dataclass(frozen=True)
class CallAction(Operation):
    """Call an action with each set of parameters, and commit all the edits in one transaction."""

    action: str
    calls: Sequence[Arguments]

    def plan(self, runner: Runner) -> Plan:
        return runner.plan_calls(self.action, self.calls)

    def identities(self) -> list[Any]:
        # The first call may change which objects a set holds, and a retry may build the same set
        # from a later clock. So a set is recognised by its members, and also by its query.
        return [
            recorded_parameters(self.calls),
            recorded_parameters(self.calls, sets_as_queries=True),
        ]

    def check(self, runner: Runner, *, is_preview: bool) -> None:
        runner.catalog.action_named(self.action)
        if is_preview:
            runner.rules.check_previewable(self.action)

    def is_repeatable(self, runner: Runner) -> bool:
        return not runner.rules.is_trusted(self.action)


@dataclass(frozen=True)
class Undo(Operation):
    """Take back the action or batch with this id."""

    id: str
    action = UNDO

    def plan(self, runner: Runner) -> Plan:
        return runner.plan_undo(self.id)

    def identities(self) -> list[Any]:
        return [self.id]


@dataclass(frozen=True)
class Import(Operation):
    """Create or update objects of one type from a table's file, or from a folder of documents."""

    type_schema: TypeSchema
    path: Path
    reading: ReadingOptions
    track: Track = untracked
    live_property: str | None = None
    """If the type has a live folder, the property that holds its files."""
    action = IMPORT

    def plan(self, runner: Runner) -> Plan:
        tracked = runner.tracking(self.track)
        plan = tracked.plan_built_in(self.action, self._edits, self._parameters())
        if not self.type_schema.media:
            return plan
        # A table lists its objects on purpose, whereas a folder merely still has a deleted file.
        is_folder = self.path.is_dir()
        changes = [each for each in plan.changes if is_folder or each.kind == "edit"]
        with runner.store.snapshot() as snapshot:
            return replace(plan, warnings=[*plan.warnings, *self._lost_work(changes, snapshot)])

    def identities(self) -> list[Any]:
        from ontology.transfer.importing import input_digests

        digests = input_digests(self.type_schema, self.path, self.reading)
        return [[self._parameters(), to_json_data(self.reading), digests]]

    def _lost_work(self, changes: list[Change], snapshot: Reader) -> list[str]:
        """Return the warnings about later edits of files that these changes may drop."""
        from ontology.history.folder_saves import overwriting_warnings
        from ontology.history.versions import reversion_warnings

        live = self.live_property
        warnings = reversion_warnings(changes, snapshot, self.type_schema.name, is_live=bool(live))
        return warnings + overwriting_warnings(changes, Log(snapshot), live) if live else warnings

    def _parameters(self) -> dict[str, str]:
        return {"type": self.type_schema.name, "source": self.path.resolve().name}

    def _edits(self, snapshot: Reader) -> BuiltEdits:
        from ontology.transfer.importing import import_path

        built = import_path(snapshot, self.type_schema, self.path, self.reading, self.track)
        if not (self.live_property and self.path.is_dir()):
            return built
        # In a live folder a file goes by its key, so a difference in its name alone is no change.
        edits = (x for x in built.edits if not self._has_file(x, self.live_property, snapshot))
        return replace(built, edits=edits)

    def _has_file(self, edit: OntologyEdit, name: str, snapshot: Reader) -> bool:
        """Return whether an edit gives a property the content that it holds already."""
        if not isinstance(edit, ModifyObject):
            return False
        held = getattr(snapshot.load(self.type_schema, edit.locator.primary_key), name, None)
        new = edit.fields.get(self.type_schema.properties[name].api_name)
        return bool(held and new and held.file.sha256 == new.file.sha256)


@dataclass(frozen=True)
class Upload(Operation):
    """Put a file in a media property of one object."""

    type: str
    key: Any
    property: str
    filename: str
    content: bytes = field(repr=False)
    seen: Seen = field(default_factory=dict)
    action = UPLOAD

    def plan(self, runner: Runner) -> Plan:
        plan = runner.plan_built_in(self.action, self._edits, self._parameters())
        check_seen(plan, self.seen)
        return plan

    def identities(self) -> list[Any]:
        return [[to_json_data(self._parameters()), hashlib.sha256(self.content).hexdigest()]]

    def _parameters(self) -> dict[str, Any]:
        return {
            "type": self.type,
            "key": self.key,
            "property": self.property,
            "file": self.filename,
        }

    def _edits(self, snapshot: Reader) -> BuiltEdits:
        media = snapshot.upload(self.content, self.filename)
        target = ObjectLocator(self.type, self.key)
        return BuiltEdits([ModifyObject(target, {self.property: media})])


@dataclass(frozen=True)
class Seed(Operation):
    """Fill a new project, or a test's database, with edits that are built in the host."""

    edits: EditSource
    action: str = "seed"
    track: Track = untracked

    def plan(self, runner: Runner) -> Plan:
        return runner.tracking(self.track).plan_built_in(self.action, self.edits, {})

    def identities(self) -> list[Any]:
        return [None]


class CommitPlan(Operation):
    """Commit a plan that was made earlier, without running any code."""

    def __init__(self, plan: Plan) -> None:
        self.action = plan.action
        self._plan = plan

    def plan(self, runner: Runner) -> Plan:
        return self._plan

    def identities(self) -> list[Any]:
        return [to_json_data(self._plan.parameters)]

    def is_repeatable(self, runner: Runner) -> bool:
        return False
