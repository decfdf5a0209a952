"""Decides whether a file may be written at a path. It is asked for the plan, and for the write."""

import os
import stat
from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import dataclass, field

from functions.sync.disk.descriptors import (
    NOT_A_FILE,
    NOT_A_FOLDER,
    open_file,
    open_subfolder,
    status_of,
)
from functions.sync.disk.errors import Forbidden, OtherSpelling
from functions.sync.disk.executables import MACRO_TYPES, PROGRAM_STARTS, PROGRAM_TYPES
from functions.sync.disk.listings import Listings
from functions.sync.disk.names import extension, prefixes, why_not_portable, why_too_long
from functions.sync.disk.renames import Place
from functions.sync.disk.replacement import holds

ANY_TYPE = "*"
_ANYONE_RUNS = stat.S_IXUSR | stat.S_IXGRP | stat.S_IXOTH


@dataclass(frozen=True)
class Guard:
    """The rules on what may be written in one folder.

    The rules on names are for new names only. What people put in the folder can be edited, and can
    be put back, whatever it is called. A program can only be put back as it was.
    """

    allowed_types: Collection[str] = ()
    """The extensions in `allow_executable`."""
    pulled_digests: Callable[[str], Collection[str]] = lambda path: ()
    """Gives the SHA-256 of each version that was ever pulled from a path."""
    listings: Listings = field(default_factory=Listings)
    leaving: Collection[str] = ()
    """The files that are being deleted or moved, and their folders. They are not in the way."""

    def check(self, root: int | None, path: str, sha256: str, *, is_new: bool) -> None:
        """Raise `Forbidden` unless this content may be written. `root` is None if it is missing."""
        with ExitStack() as subfolders:
            parent = root
            for prefix in prefixes(path):
                place = None if parent is None else Place(parent, prefix.rpartition("/")[2])
                if not place or not self._is_there(place, prefix, prefix == path, is_new):
                    self._check_new(path, prefix, sha256)
                    return
                if prefix != path:
                    parent = subfolders.enter_context(open_subfolder(*place))
                elif self._is_program(path, place) and not holds(place, sha256):
                    self._check_program(path, sha256)

    def _is_there(self, place: Place, path: str, is_file: bool, is_new: bool) -> bool:
        """Return whether a file or folder exists. Raise `Forbidden` if another is in its way."""
        if is_new:
            spellings = self.listings.spellings(*place)
            if place.name not in spellings:
                others = (path.removesuffix(place.name) + each for each in spellings)
                if other := next((each for each in others if each not in self.leaving), None):
                    raise OtherSpelling(other)
                return False
        status = status_of(*place)
        if status is None:
            return False
        if stat.S_IFMT(status.st_mode) == (stat.S_IFREG if is_file else stat.S_IFDIR):
            return True
        if path in self.leaving and stat.S_IFMT(status.st_mode) in (stat.S_IFREG, stat.S_IFDIR):
            return False
        raise Forbidden(NOT_A_FILE if is_file else NOT_A_FOLDER)

    def _check_new(self, path: str, first_missing: str, sha256: str) -> None:
        """Raise `Forbidden` unless a file may be created, with any folders that it needs."""
        names = path.split("/")[first_missing.count("/") :]
        reason = next(filter(None, map(why_not_portable, names)), why_too_long(path))
        if not reason and self._is_refused_type(path, MACRO_TYPES):
            reason = (
                f"A .{extension(path)} file can hold macros, which run when it is opened. Store it "
                f"as .xlsx, .docx or .pptx. {_how_to_allow(path)}"
            )
        if reason and not self.pulled_digests(path):
            raise Forbidden(reason)
        if self._is_refused_type(path, PROGRAM_TYPES):
            self._check_program(path, sha256)

    def _is_program(self, path: str, place: Place) -> bool:
        """Return whether an existing file is a program of a type that is not allowed."""
        if self._is_allowed(path):
            return False
        if extension(path) in PROGRAM_TYPES:
            return True
        # The mode alone says little, as every file on an SMB mount may be executable.
        if not os.lstat(place.name, dir_fd=place.folder).st_mode & _ANYONE_RUNS:
            return False
        with open_file(*place) as file:
            return file.read(4).startswith(PROGRAM_STARTS)

    def _check_program(self, path: str, sha256: str) -> None:
        if sha256 not in self.pulled_digests(path):
            raise Forbidden(
                "It is of a type that runs when it is opened. Store the content under a name that "
                f"ends in .txt. {_how_to_allow(path)}"
            )

    def _is_refused_type(self, path: str, types: Collection[str]) -> bool:
        return extension(path) in types and not self._is_allowed(path)

    def _is_allowed(self, path: str) -> bool:
        return ANY_TYPE in self.allowed_types or extension(path) in self.allowed_types


def _how_to_allow(path: str) -> str:
    return f'The owner can add "{extension(path)}" to allow_executable in the folder\'s settings.'
