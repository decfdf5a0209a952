"""Takes the server's absolute paths out of the tracebacks, warnings and errors that users see.

A project's files are shown relative to its folder, and a library's relative to its import root.
Any other path is cut down to its last part, except in a run by the project's owner.
"""

import os
import re
import sys
from pathlib import Path

import ontology
from functions.context import current_folder
from functions.documents.files import current_run_context

_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
# A path starts a word, or follows the scheme of a URL such as file:///srv.
_PATH_START = r"(?:(?<![\w.:/~*<>)\]}-])|(?<=://))"
# A path that follows a quote may hold spaces.
_ABSOLUTE_PATH = re.compile(rf"""(?<=['"])/[^'"\n]+|{_PATH_START}/[^\s'"():,;]+""")
# The lines with which Python prints a traceback's frame, and a warning.
_LOCATION_LINE = re.compile(r'(?m)^(?:[ |]*File "/.*", line \d+|/.*:\d+: \w*Warning: .*)')


def without_server_paths(text: str) -> str:
    """Return a message with its paths shortened for the user of the current run."""
    run = current_run_context.peek()
    if run is not None and run.user == "owner":
        return _with_relative_paths(text)
    return without_absolute_paths(text)


def without_absolute_paths(text: str) -> str:
    """Return a message with every absolute path shortened, whoever will read it."""
    return _ABSOLUTE_PATH.sub(_last_part, _with_relative_paths(text))


def with_relative_locations(printed: str) -> str:
    """Shorten the paths in printed tracebacks and warnings. Other output is the code's own."""
    if 'File "/' not in printed and "Warning: " not in printed:
        return printed
    return _LOCATION_LINE.sub(lambda line: without_server_paths(line[0]), printed)


def _with_relative_paths(text: str) -> str:
    """Remove the project's folder, or an import root, from the start of each path under it."""
    # The longest first, since a virtual environment may be inside the project.
    roots = sorted((str(root) for root in _roots()), key=len, reverse=True)
    any_root = "|".join(re.escape(root) for root in roots)
    return re.sub(rf"{_PATH_START}(?:{any_root}){re.escape(os.sep)}(?=[\w.])", "", text)


def _roots() -> set[Path]:
    """Return the folders that paths are shown relative to."""
    roots = {Path(entry) for entry in sys.path}
    roots |= {Path(package).parent for package in ontology.__path__}  # For an editable install.
    if folder := current_folder.peek():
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
    if len(path.parts) < 3 or not os.access(Path(*path.parts[:2]), os.F_OK):
        return match[0]
    return f".../{path.name}"
