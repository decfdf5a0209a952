"""Refuses a plan that gives a live folder's type a key, or a file, that the folder may not hold."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

import sqlalchemy as sa

from functions.sync.disk.errors import Forbidden, OtherSpelling
from functions.sync.disk.guard import Guard
from functions.sync.disk.listings import Listings
from functions.sync.disk.live_folders import LiveFolder
from functions.sync.disk.names import folded, prefixes
from ontology.errors import brief
from ontology.history.folder_sync import is_folder_sync
from ontology.history.pulled_files import pulled_digests
from ontology.plan import Change, Plan, files_among
from ontology.schema.model import TypeSchema
from ontology.store.db.dialect import raw
from ontology.store.planning.planner import refusal
from ontology.store.planning.redaction import Redactor
from ontology.store.read.reader import Reader

_FILE_AND_FOLDER = "A path cannot be both a file and a folder. Choose another name for one."


def check_keys(live_folders: Mapping[str, LiveFolder], plan: Plan, reader: Reader) -> None:
    """Raise `InvalidEdits` if the plan would write what a live folder may not hold.

    The message names only objects that the reader's user may see.
    """
    if is_folder_sync(plan.action, plan.parameters):
        return  # It only records what is in the folder already.
    problems = [
        problem
        for live in live_folders.values()
        for problem in _KeyCheck(live, plan.changes, reader).problems()
    ]
    if problems:
        raise refusal(problems)


@dataclass
class _KeyCheck:
    """The check of one plan's changes against one live folder."""

    live: LiveFolder
    changes: list[Change]
    reader: Reader

    def problems(self) -> Iterator[str]:
        for change in self._own_changes:
            try:
                self._check(change)
            except Forbidden as error:
                yield self._describe(change.key, error)

    def _check(self, change: Change) -> None:
        name, folder = self.live.property, self.live.folder
        file = files_among(change.after).get(name)
        old_file = files_among(change.before).get(name)
        if change.kind == "create":
            folder.check_path(change.key)
            self._spellings.add(change.key)
        if file or change.kind == "create":
            sha256 = file.file.sha256 if file else ""
            folder.check_write(change.key, sha256, self._guard, is_new=old_file is None)

    @cached_property
    def _type(self) -> TypeSchema:
        return self.reader.schema.types[self.live.type]

    @cached_property
    def _own_changes(self) -> list[Change]:
        return [each for each in self.changes if each.type == self.live.type and not each.is_link]

    @cached_property
    def _deleted(self) -> set[str]:
        return {each.key for each in self._own_changes if each.kind == "delete"}

    @cached_property
    def _guard(self) -> Guard:
        return replace(
            self.live.folder.guard,
            pulled_digests=partial(pulled_digests, self.reader, self.live.type, self.live.property),
            listings=Listings(),
            leaving={prefix for key in self._deleted for prefix in prefixes(key)},
        )

    @cached_property
    def _spellings(self) -> "_Spellings":
        """The keys that stay, whoever may see them. Only a plan that creates an object asks."""
        rows = self.reader.rows(sa.select(raw(self._type.key.column)))
        return _Spellings(key for (key,) in rows if key not in self._deleted)

    def _describe(self, key: str, error: Forbidden) -> str:
        if not Redactor(self.reader).shows_type(self.live.type):
            return "An object of a hidden type cannot be written to its live folder."
        reason = error.reason
        if isinstance(error, OtherSpelling) and self._may_name(error.other):
            reason += f" The other is {brief(error.other)}."
        return f"{self.live.type} {brief(key)} cannot be written to its live folder. {reason}"

    def _may_name(self, path: str) -> bool:
        """Return whether the user knows of a file or folder, by its keys or from this plan."""
        if self.reader.access.user is None:
            return True
        if any(path in prefixes(each.key) for each in self._own_changes if each.kind == "create"):
            return True
        return bool(self.reader.existing(self._type, self._spellings.keys_at(path)))


class _Spellings:
    """The paths of some files and of their folders, which a new path must not be mistaken for."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._files = set(keys)
        parents = {key.rpartition("/")[0] for key in self._files}
        self._folders = {each for parent in parents for each in prefixes(parent)}
        self._by_folded = {folded(each): each for each in (*self._files, *self._folders)}

    def add(self, key: str) -> None:
        """Add a file's path. Raise `Forbidden` if it clashes with one that is there."""
        *folders, _ = paths = prefixes(key)
        if key in self._folders or not self._files.isdisjoint(folders):
            raise Forbidden(_FILE_AND_FOLDER)
        for path in paths:
            if path not in self._folders and self._by_folded.get(folded(path), path) != path:
                raise OtherSpelling(self._by_folded[folded(path)])
        self._files.add(key)
        self._folders.update(folders)
        self._by_folded.update({folded(path): path for path in paths})

    def keys_at(self, path: str) -> list[str]:
        """Return the key that is this path, or the keys in the folder that it is."""
        return [key for key in self._files if key == path or key.startswith(f"{path}/")]
