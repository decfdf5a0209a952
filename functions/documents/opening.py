"""Opens a file for a helper, and turns the package that a helper has edited into its result."""

import threading
from collections.abc import Collection, Iterable
from weakref import WeakKeyDictionary

from functions.documents.compare.losses import counted_losses
from functions.documents.editing.notes import Provisional
from functions.documents.editing.protection import protections_of, tracks_changes
from functions.documents.errors import CannotEdit
from functions.documents.files import Edited, File, record_reading, result_of_edit, source_of
from functions.documents.opc.archive import Snapshot
from functions.documents.opc.package import Package
from functions.documents.run_context import current_run_context
from functions.documents.stories import paragraphs_of, stories_of
from functions.documents.word.editing.shifts import notes_on_shifts, notes_on_tracked_shifts
from functions.documents.word.redlining.redliner import track_changes
from functions.documents.word.references.landmarks import Landmarks
from functions.documents.word.references.watching import ReferenceWatch

# The packages behind the newest results stay parsed, so that the next helper in a chain carries on
# where the last one stopped. That helper takes the package away. The earlier `Edited` keeps its
# snapshot, which is unaffected, and is parsed again only if someone goes back to it.
_MOST_KEPT_OPEN = 4
_kept_open: WeakKeyDictionary[Snapshot, Package] = WeakKeyDictionary()
_lock = threading.Lock()

_UNTRACKED = "The document has Track Changes on, and this is untracked. Pass track=True."


def open_package(file: File) -> Package:
    """Open an Office file for reading."""
    record_reading(file)
    return Package(*source_of(file))


class Edit:
    """One helper's edit of a file. The helper alters `package`, and returns `result()`.

    A Word document's cross-references and contents follow the helper's changes.
    With `track`, the result has the helper's changes as revisions in the acting user's name. It is
    None for a helper that offers no tracking.
    """

    def __init__(self, file: File, track: bool | None = None) -> None:
        source, filename = source_of(file)
        self.package = _take_open(source, filename) or Package(source, filename)
        self._file = file
        self._track = track
        if track and (kind := self.package.kind) != "document":
            raise CannotEdit(f"Only a Word document can track changes, and this is a {kind}.")
        self._before = self.package.copy() if track else None
        self._withdrawn: list[str] = []
        self.references = ReferenceWatch(self.package)
        self.resized: list[str] = []
        """What may have gained or lost paragraphs that nobody asked for, such as "a field"."""

    def take_name_of(self, earlier: Package) -> None:
        """Give the result the name of an earlier version, if it has none, as bytes have not."""
        if self.package.filename == f"edited{earlier.suffix}":
            self.package.filename = earlier.filename

    def track_since(self, before: Package) -> None:
        """Have the result track all that differs from an earlier version of the file."""
        self._track, self._before = True, before
        protections = self.package.view(protections_of)
        self._withdrawn = [_UNTRACKED, *(x.note for x in protections if x.kind == "trackedChanges")]

    def result(
        self,
        notes: Iterable[str] = (),
        *,
        current: Collection[object] = (),
        allowed_by: Collection[str] = (),
    ) -> Edited:
        """Return the edited file, with these notes after those of the earlier edits.

        `current` lists the builders of those `Package.view`s that this edit has kept up to date.
        Only they are remembered for the next helper. `stories_of` among them says that no paragraph
        was added, removed or restyled. `allowed_by` lists the kinds of Word's protection
        that this edit keeps to, such as "forms".
        """
        notes = list(notes)
        if is_reworded := stories_of in current:
            current = [*current, Landmarks]
        self.package.forget_views(keeping=[*current, protections_of])
        updated = self.references.update(is_tracked=bool(self._track), is_reworded=is_reworded)
        if updated.has_changes:
            current = ()
            self.package.forget_views(keeping=[protections_of])
        if self._before and self.package.differs_from(self._before):
            notes += self._track_changes(self._before, has_read_text=stories_of in current)
        self.resized += ["the contents"] if updated.has_other_entries else []
        notes += [*updated.notes(), *self._notes_on_shifts()]
        withdrawn = [*self._withdrawn, *self._notes_made_untrue()]
        snapshot = self.package.snapshot()
        if snapshot.is_edited:
            notes += [*self._notes_on_tracking(), *self._notes_on_protection(allowed_by)]
        with _lock:
            _kept_open[snapshot] = self.package
            for oldest in list(_kept_open)[:-_MOST_KEPT_OPEN]:
                del _kept_open[oldest]
        # A workbook needs no count, since its origin is followed through openpyxl.
        count_losses = None if self.package.kind == "workbook" else counted_losses
        filename = self.package.filename
        return result_of_edit(self._file, snapshot, filename, notes, withdrawn, count_losses)

    def _track_changes(self, before: Package, *, has_read_text: bool) -> list[str]:
        """Write the revisions. The text of a paragraph that gets none need not be read again."""
        package = self.package
        known = {each.element: each for each in paragraphs_of(package)} if has_read_text else {}
        notes = track_changes(before, package, current_run_context.get().user)
        package.forget_views(keeping=[protections_of])
        for each in paragraphs_of(package) if known else ():
            if each.element in known:
                each.take_text_from(known[each.element])
        return notes

    def _notes_on_shifts(self) -> Iterable[str]:
        if not (cause := " and ".join(self.resized)) or not self.references.before:
            return []
        if self._before:
            return notes_on_tracked_shifts(self._before, self.package, cause)
        snapshot, landmarks = self.references.before
        return notes_on_shifts(snapshot, landmarks.paragraphs, self.package, cause)

    def _notes_made_untrue(self) -> list[str]:
        given = dict.fromkeys(self._file.notes if isinstance(self._file, Edited) else [])
        return [x for x in given if isinstance(x, Provisional) and not x.holds(self.package)]

    def _notes_on_tracking(self) -> list[str]:
        if self._track is False and tracks_changes(self.package):
            return [_UNTRACKED]
        return []

    def _notes_on_protection(self, allowed_by: Collection[str]) -> list[str]:
        """Return a note for each protection that this edit is the first to go against."""
        given = self._file.notes if isinstance(self._file, Edited) else []
        allowed = {*allowed_by, "trackedChanges"} if self._track else allowed_by
        return [
            each.note
            for each in self.package.view(protections_of)
            if each.note not in given and each.kind not in allowed
        ]


def _take_open(source: bytes | Snapshot, filename: str) -> Package | None:
    """Return the package that is still open for an earlier result, if there is one."""
    if isinstance(source, bytes):
        return None
    with _lock:
        package = _kept_open.pop(source, None)
    return package if package and package.filename == filename else None
