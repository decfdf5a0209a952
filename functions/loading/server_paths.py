"""Takes the server's absolute paths out of the tracebacks, warnings and errors that users see.

A project's files are shown relative to its folder, and a library's relative to its import root.
Any other path is cut down to its last part, except in a run by the project's owner.
"""

import os
import re
import sys
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import ontology
from functions.context import current_folder
from functions.documents.run_context import current_run_context

_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
# A path starts a word, or follows the scheme of a URL such as file:///srv.
_PATH_START = r"(?:(?<![\w.:/~*<>)\]}-])|(?<=://))"
# A path that follows a quote may hold spaces.
_ABSOLUTE_PATH = re.compile(rf"""(?<=['"])/[^'"\n]+|{_PATH_START}/[^\s'"():,;]+""")
# The lines with which Python prints a traceback's frame, and a warning.
_FRAME_LINE = re.compile(r'(?m)^[ |]*File "/[^"\n]*", line \d')
_WARNING_LINE = re.compile(r"(?m)^/[^:\n]*:\d+: \w*Warning: .*")


def without_server_paths(text: str) -> str:
    """Return a message with its paths shortened for the user of the current run."""
    run = current_run_context.peek()
    has_no_users = current_folder.peek() is None
    if has_no_users or (run is not None and run.user == "owner"):
        return _with_relative_paths(text)
    return without_absolute_paths(text)


def without_absolute_paths(text: str) -> str:
    """Return a message with every absolute path shortened, whoever will read it."""
    return _ABSOLUTE_PATH.sub(_last_part, _with_relative_paths(text))


def with_relative_locations(printed: str) -> str:
    """Shorten the paths in printed tracebacks and warnings. Other output is the code's own."""
    if 'File "/' in printed:
        printed = _FRAME_LINE.sub(lambda line: _with_relative_paths(line[0]), printed)
    if "Warning: " in printed:
        printed = _WARNING_LINE.sub(lambda line: without_absolute_paths(line[0]), printed)
    return printed


def _with_relative_paths(text: str) -> str:
    """Remove the project's folder, or an import root, from the start of each path under it."""
    return _root_pattern(current_folder.peek(), tuple(sys.path)).sub("", text)


@lru_cache(maxsize=16)
def _root_pattern(folder: Path | None, import_path: tuple[str, ...]) -> re.Pattern[str]:
    """Return a pattern that matches a root, with its trailing slash, at the start of a path."""
    # The longest first, since a virtual environment may be inside the project.
    roots = sorted((str(root) for root in _roots(folder, import_path)), key=len, reverse=True)
    any_root = "|".join(re.escape(root) for root in roots)
    return re.compile(rf"{_PATH_START}(?:{any_root}){re.escape(os.sep)}(?=[\w.])")


def _roots(folder: Path | None, import_path: tuple[str, ...]) -> set[Path]:
    """Return the folders that paths are shown relative to."""
    roots = {Path(entry) for entry in import_path}
    roots |= {Path(package).parent for package in ontology.__path__}  # For an editable install.
    if folder:
        # The project's own import roots are left out, so that a file is `python/rates.py`.
        roots = {
            root
            for root in roots
            if not root.is_relative_to(folder) or root.name in _LIBRARY_FOLDERS
        }
        roots.add(folder)
    return {root for root in roots if root.is_absolute() and root != root.parent}


def _last_part(match: re.Match[str]) -> str:
    """Return `.../name` for a path on this machine, and leave a look-alike such as `/api/v1`."""
    path = Path(match[0])
    with suppress(ValueError):  # It holds a character that no path can.
        if len(path.parts) > 2 and os.access(Path(*path.parts[:2]), os.F_OK):
            return f".../{path.name}"
    return match[0]
