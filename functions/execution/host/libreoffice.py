"""Finds the LibreOffice installation, and the paths outside it that the renderer must read."""

import os
import shutil
import stat
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from functions.folders import FILENAME
from ontology.errors import Unsupported

HOW_TO_INSTALL = (
    "On Debian or Ubuntu: apt install libreoffice-impress libreoffice-calc libreoffice-writer."
)
_ENTRY_LIBRARIES = ("libmergedlo.so", "libsofficeapp.so")
_COMPONENT_LIBRARIES = {"Writer": "libswlo.so", "Calc": "libsclo.so", "Impress": "libsdlo.so"}
_NEVER_GRANTED = ("/dev", "/home", "/proc", "/root", "/run", "/sys")
# A folder nearer to the root than /usr/share/java, such as /var/lib, is shared by many programs.
_LEAST_FOLDER_DEPTH = 3
_MOST_ENTRIES = 20_000


@dataclass
class LinkTargets:
    """The paths outside an installation that its symbolic links lead to."""

    granted: list[Path] = field(default_factory=list)
    refused: list[Path] = field(default_factory=list)
    """Targets that are too broad or too private for the renderer to read."""


@dataclass(frozen=True)
class Installation:
    """A LibreOffice installation on this machine."""

    library: Path
    """The shared library that starts LibreOffice, in the installation's `program` folder."""

    @property
    def root(self) -> Path:
        """The folder that holds the whole installation."""
        return self.library.parents[1]

    def missing_components(self) -> list[str]:
        """Return the names of the applications, such as Calc, that are not installed."""
        program = self.library.parent
        return [
            name for name, file in _COMPONENT_LIBRARIES.items() if not (program / file).exists()
        ]

    def link_targets(self, private: Sequence[Path]) -> LinkTargets:
        """Follow the installation's links, and the links in the folders that they lead to.

        Distributions spread LibreOffice over /etc, /usr/share and /var, and the sandbox judges a
        link by where it leads. No target that overlaps a path in `private` is granted.
        """
        targets = LinkTargets()
        off_limits = _off_limits(private)
        links = [path for path in _entries_under(self.root) if path.is_symlink()]
        while links:
            target = Path(os.path.realpath(links.pop()))
            covered = any(map(target.is_relative_to, [self.root, *targets.granted]))
            if covered or target in targets.refused or not os.access(target, os.F_OK):
                continue
            entries = _entries_if_safe(target, off_limits)
            if entries is None:
                targets.refused.append(target)
            else:
                targets.granted.append(target)
                links += [path for path in entries if path.is_symlink()]
        return targets


def why_absent() -> str | None:
    """Return why this machine has no LibreOffice to render with, or None if it has one."""
    if sys.platform != "linux":
        return "usable only on Linux"
    return None if shutil.which("soffice") else "no soffice"


def find_installation() -> Installation:
    """Return the installation that `soffice` belongs to. Raise `Unsupported` if there is none."""
    soffice = shutil.which("soffice")
    if soffice is None:
        raise Unsupported(
            f"Drawing an Office file, or converting it to PDF, needs LibreOffice. {HOW_TO_INSTALL}"
        )
    program = Path(soffice).resolve().parent
    for name in _ENTRY_LIBRARIES:
        if (program / name).exists():
            return Installation(program / name)
    raise Unsupported(
        "Rendering needs LibreOffice's libraries, and they are not beside the `soffice` command, "
        f"which may be a wrapper or a snap. {HOW_TO_INSTALL}"
    )


def _off_limits(private: Sequence[Path]) -> list[Path]:
    """Return the paths that a link's target may neither contain nor lie inside."""
    paths = [Path(each) for each in _NEVER_GRANTED] + list(private)
    with suppress(RuntimeError):  # A container's user may have no home folder, or have / as it.
        if Path.home() != Path("/"):
            paths.append(Path.home())
    return [path.resolve() for path in paths]


def _entries_if_safe(target: Path, off_limits: Sequence[Path]) -> list[Path] | None:
    """Return what lies under a link's target, or None if the renderer must not read the target."""
    if any(target.is_relative_to(path) or path.is_relative_to(target) for path in off_limits):
        return None
    if any(os.access(folder / FILENAME, os.F_OK) for folder in target.parents):
        return None
    mode = target.stat().st_mode
    # A path that not everyone may read may be secret. If everyone may write it, anyone could add
    # links to it.
    if not mode & stat.S_IROTH or mode & stat.S_IWOTH:
        return None
    if not stat.S_ISDIR(mode):
        return []
    if len(target.parents) < _LEAST_FOLDER_DEPTH:
        return None
    entries = _entries_under(target)
    if len(entries) > _MOST_ENTRIES or any(path.name == FILENAME for path in entries):
        return None
    return entries


def _entries_under(top: Path) -> list[Path]:
    """List a folder at every depth, without following links. Stop once past `_MOST_ENTRIES`."""
    entries: list[Path] = []
    for folder, subfolders, files in os.walk(top):
        entries += [Path(folder, name) for name in subfolders + files]
        if len(entries) > _MOST_ENTRIES:
            break
    return entries
