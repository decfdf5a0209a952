"""One user's way to a project's live folders. Without any, the code that syncs is not imported."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from functions.folders import FILENAME
from functions.runtime import Runtime
from ontology.errors import NotPermitted, Refused, SyncStopped, Unavailable
from ontology.plan import Receipt
from ontology.store.db.tables import sync_bases
from ontology.store.store import Store

if TYPE_CHECKING:
    from functions.sync.reports import FolderStatus, SyncConflict
    from functions.sync.syncer import Syncer

R = TypeVar("R", bound=Receipt)


@dataclass(frozen=True)
class LiveFolders:
    """The live folders, as the user of `store` may use them."""

    runtime: Runtime
    store: Store

    def syncer(self) -> "Syncer":
        """Return what syncs the folders. Raise an error if there are none, or the user may not."""
        self._check_is_owner()
        if not self.runtime.live_folders:
            raise Refused(
                f"This project has no live folder. Add a [folders.TYPE] table to {FILENAME}, with "
                "the folder's `path`, or make a project with `ontofn init --from FOLDER --sync`."
            )
        if not self.runtime.syncs:
            raise SyncStopped("This project is on a scratch database, which never syncs a folder.")
        if self.store.database.lacks(sync_bases):
            raise Unavailable("The database cannot be written, so no folder can be synced with it.")
        return self._owners_syncer()

    def after_commit(self, receipt: R) -> R:
        """Write the files that an action or a batch has changed, and say so on its receipt."""
        if not (receipt.id and self.runtime.live_folders and self.runtime.syncs):
            return receipt
        from functions.sync.after_commit import with_files_written

        return with_files_written(receipt, self._owners_syncer(), self.store.live)

    def conflicts(self, type_name: str | None) -> list["SyncConflict"]:
        """Return the conflicts that the user may see, in one type's folder or in all."""
        folders = [x for x in self.runtime.live_folders.values() if type_name in (None, x.type)]
        if not folders:
            return []
        from functions.sync.listing import visible_conflicts

        return [each for live in folders for each in visible_conflicts(self.store, live)]

    def statuses(self) -> list["FolderStatus"]:
        self._check_is_owner()
        if not self.runtime.live_folders:
            return []
        from functions.sync.listing import folder_status

        return [folder_status(self.store, live) for live in self.runtime.live_folders.values()]

    def _owners_syncer(self) -> "Syncer":
        from functions.sync.binding import overridden_database
        from functions.sync.syncer import Syncer

        runtime = self.runtime
        overridden = overridden_database(runtime.config, runtime.folder, runtime.store.database)
        return Syncer(
            runtime.store,
            runtime.inspector,
            runtime.live_folders,
            overridden,
            runtime.folders_in_step,
        )

    def _check_is_owner(self) -> None:
        if user := self.store.user_name:
            raise NotPermitted(
                f"{user} is not permitted to sync folders or settle their conflicts. The project's "
                "owner does that."
            )
