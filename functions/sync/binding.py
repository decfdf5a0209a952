"""Ties a live folder to one database on one host, so that no other ever writes to it."""

import json
import os
import secrets
import socket
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import sqlalchemy as sa

from functions.loading.config import Config, database_url
from functions.sync.disk.folder import MARKER, Folder
from ontology.errors import SyncStopped
from ontology.store.db.database import Database
from ontology.store.records.sync_folders import Binding

_REBIND = "run `ontofn sync --rebind`"


@dataclass(frozen=True)
class Marker:
    """The part of a binding that the folder holds."""

    id: str
    counter: int

    @classmethod
    def read(cls, folder: Folder) -> Self | None:
        """Return the folder's marker, or None if it has none. A damaged one matches no binding."""
        if (text := folder.read_marker()) is None:
            return None
        try:
            found = json.loads(text)
            return cls(str(found["id"]), int(found["counter"]))
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
            return cls("", 0)


def write_marker(folder: Folder, binding: Binding) -> None:
    about = "ontofn keeps this folder in step with a project. Leave this file here."
    marker = {"about": about, "id": binding.id, "counter": binding.counter}
    folder.write_marker(json.dumps(marker, indent=2) + "\n")


def new_binding(folder: Folder, database: Database) -> Binding:
    """Return a binding of the folder to this database on this host, with an id of its own."""
    name = _name_of(database.url)
    return Binding(secrets.token_hex(16), 0, socket.gethostname(), name, str(folder.root))


def overridden_database(config: Config, project: Path, in_use: Database) -> str | None:
    """Return the name of the project's own database, if `ONTOFN_DATABASE` stands in for it.

    It stands in for none if it names the same one, or if that is an SQLite file that is not there.
    """
    own = database_url(config.database, project)
    is_absent = own.get_backend_name() == "sqlite" and not Path(str(own.database)).exists()
    if is_absent or _name_of(own) == _name_of(in_use.url):
        return None
    return _name_of(own)


def check_may_bind(here: Binding, overridden: str | None) -> None:
    """Raise `SyncStopped` if a folder that is not bound yet may belong to another database."""
    if overridden:
        raise SyncStopped(
            f"The folder {here.folder} was not synced. It is bound to no database yet, and "
            f"ONTOFN_DATABASE puts {here.database} in the place of the project's own, "
            f"{overridden}. Unset that variable or, if it names the real database, {_REBIND}."
        )
    for outer in Path(here.folder).parents:
        if os.path.lexists(outer / MARKER):
            raise SyncStopped(
                f"The folder {here.folder} was not synced. It is inside {outer}, which another "
                f"project syncs. Correct `path` or, if that project is no longer used, {_REBIND}."
            )


def check_binding(stored: Binding | None, marker: Marker | None, here: Binding) -> None:
    """Raise `SyncStopped` unless the folder is unbound, or is bound to the database `here`."""
    if mismatch := _mismatch(stored, marker, here):
        raise SyncStopped(f"The folder {here.folder} was not synced. {mismatch}")


def are_bases_valid(stored: Binding | None, marker: Marker | None) -> bool:
    """Return whether the folder has had every version that the database takes for a base.

    The marker is written after each transaction, so a kill may leave it one behind.
    """
    if stored is None or marker is None:
        return False
    return marker.id == stored.id and marker.counter >= stored.counter - 1


def _name_of(url: sa.URL) -> str:
    """Return a name that is the same for all the URLs of one database, and has no password."""
    if url.get_backend_name() == "sqlite":
        return os.path.realpath(str(url.database))
    server = url.host or url.query.get("host", "")
    return f"{url.database} at {server}:{url.port or url.query.get('port', 5432)}"


def _mismatch(stored: Binding | None, marker: Marker | None, here: Binding) -> str | None:
    """Say why the folder may not be synced from here, and what to do. Return None if it may."""
    if stored is None or (stored.counter == 0 and (marker is None or marker.id != stored.id)):
        return _of_another(here) if marker else None  # A counter of 0 is an unfinished binding.
    if marker is None:
        return (
            f"It lacks its file {MARKER}, so it may be unmounted, emptied or another folder. Mount "
            f"it, or correct `path`. If it is the right folder, {_REBIND}, which deletes nothing."
        )
    if marker.id != stored.id:
        return _of_another(here)
    if moved := why_elsewhere(stored, here):
        return f"{moved} If the project was moved, {_REBIND}. A copy must not sync the same folder."
    if marker.counter > stored.counter:
        return (
            "It was synced later than this database knows, so the database may be a restored "
            f"backup. To go on with it, {_REBIND}, which brings in the folder's newer files."
        )
    if not are_bases_valid(stored, marker):
        return (
            "It is older than at its last sync, so it may have been restored from a backup. To "
            f"write the project's newer files to it, {_REBIND}."
        )
    return None


def _of_another(here: Binding) -> str:
    return (
        f"It is bound to another database than {here.database}. Check ONTOFN_DATABASE and "
        f"`database`. To bind it to this one from now on, {_REBIND}."
    )


def why_elsewhere(stored: Binding, here: Binding) -> str | None:
    """Say how the host, database or folder differs from the bound one, or return None."""
    if stored.host != here.host:
        return f"It is synced from the host {stored.host}, and this is {here.host}."
    if stored.database != here.database:
        return f"It is bound to the database {stored.database}, and this is {here.database}."
    if stored.folder != here.folder:
        return f"It was at {stored.folder} when it was bound."
    return None
