"""Holds back the deletions that may be mistakes, in either direction."""

from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from functions.sync.disk.scanning import Scan
from functions.sync.rounds import Round
from functions.sync.steps import FileState, filename_in
from functions.sync.survey import held_files
from ontology.errors import SyncStopped, counted, listing
from ontology.store.records.sync_bases import count_bases

_ALWAYS_FEW = 3
_ALWAYS_MANY = 11
_CONFIRM = "run `ontofn sync --confirm-deletions`"


def are_many(deletions: int, files: int) -> bool:
    """Return whether so many deletions at once, from a folder of `files`, need confirming."""
    return deletions >= _ALWAYS_MANY or (deletions > _ALWAYS_FEW and deletions > files / 2)


def check_not_emptied(round_: Round, scan: Scan, deleted: Collection[FileState]) -> None:
    """Raise `SyncStopped` if the folder has lost files, and has none left."""
    if _new_among(round_, deleted) and not scan.files and not scan.waiting:
        raise SyncStopped(
            f"The folder {round_.live.folder.root} is suddenly empty, so nothing was changed. Put "
            f"its files back or, to delete their objects, {_CONFIRM}."
        )


def hold_if_many(round_: Round, deleted: Sequence[FileState], side: str) -> bool:
    """Make the files that were deleted on one side wait if they are many. Return whether they do.

    A preview only warns, so that it shows what confirming would do.
    """
    paths = _new_among(round_, deleted)
    if len(paths) <= _ALWAYS_FEW:
        return False
    with round_.store.database.reading() as connection:
        if not are_many(len(paths), count_bases(connection, round_.live.type)):
            return False
    other = "project" if side == "folder" else "folder"
    message = (
        f"{counted(len(paths), 'file')} of {round_.live.type} were deleted in the {side}: "
        f"{listing(paths)}. To delete them in the {other} too, {_CONFIRM}."
    )
    if not round_.recorder:
        round_.warnings.append(message)
        return False
    round_.stop(message)
    for path in paths:
        round_.waiting[path] = f"It is one of many deletions in the {side}, which need confirming."
    return True


def certain_deletions(round_: Round, scan: Scan, deleted: list[FileState]) -> list[FileState]:
    """Return the files that are really gone. One that may be moved or renamed waits."""
    if not deleted:
        return []
    # A scan takes time, so it can miss a file that is being moved, or saved by renaming.
    if round_.live.folder.scan().files.keys() - scan.files.keys():
        reason = "It is gone, but the folder is still changing, so it may be on the move."
        round_.waiting.update({each.path: reason for each in deleted})
        return []
    unread = round_.waiting.keys() & scan.files.keys()
    arriving = sorted(unread - held_files(round_, unread).keys())
    by_identity = {round_.live.folder.identity(path): path for path in arriving}
    by_identity.pop("", None)
    by_name = {filename_in(path): path for path in arriving}
    # An open file may have been saved under another name, which keeps only its type.
    by_suffix = {PurePosixPath(path).suffix: path for path in arriving if path in scan.waiting}
    certain = []
    for state in deleted:
        if path := (
            by_identity.get(state.recorded.identity)
            or by_name.get(state.filename)
            or by_suffix.get(PurePosixPath(state.path).suffix)
        ):
            round_.waiting[state.path] = f"It is gone, but may be {path} now, which has to wait."
        else:
            certain.append(state)
    return certain


def _new_among(round_: Round, deleted: Collection[FileState]) -> list[str]:
    """Return the paths of the deletions that were not tried before, and found to be blocked."""
    blocked = {path for path, each in round_.conflicts.items() if each.is_blocked}
    return [each.path for each in deleted if each.path not in blocked]
