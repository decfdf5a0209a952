"""Says which paths in a live folder are neither pulled nor written."""

import fnmatch
import re
from collections.abc import Collection, Sequence

from functions.sync.disk.names import folded, prefixes
from ontology.transfer.skipped_names import is_system_name, is_temporary_file

_SYSTEM = (
    "Hidden files, lock files and the files of a system or a project are never synced. Choose a "
    "name that does not start with '.' or '~$', and is not one like Thumbs.db or ontofn.toml."
)
_TEMPORARY = "It has the name of a temporary file, which is never synced. Choose another ending."
_OWN = "That path is kept for the project's own files. Choose another."
_IGNORED = "It matches `ignore` in the folder's settings, so it is not synced. Choose another path."
# What Python would import from a folder on its path, or would read to find plug-ins
# or a virtual environment.
_CODE_ENDINGS = ".py .pyc .pyd .pyi .pth .so .dist-info .egg-info .egg pyvenv.cfg"


class Exclusions:
    """The paths in one folder that sync leaves alone, each with all that is below it.

    `own` holds the paths of the project's own files. With `holds_code`, the project could import
    from this folder, so all Python files count as its own. An `ignore` pattern with a slash in it
    is matched against the path, and any other against each name.
    """

    def __init__(
        self, ignore: Sequence[str] = (), own: Collection[str] = (), holds_code: bool = False
    ) -> None:
        patterns = [folded(each).rstrip("/") for each in ignore]
        self._ignored_names = _any_of([each for each in patterns if "/" not in each])
        self._ignored_paths = _any_of([each.lstrip("/") for each in patterns if "/" in each])
        self._own = {folded(each) for each in own}
        self._own_endings = tuple(_CODE_ENDINGS.split()) if holds_code else ()
        self._has_rules = bool(ignore or own or holds_code)

    def reason(self, path: str) -> str | None:
        """Return why a file's path is excluded, or None if it is not."""
        for prefix in prefixes(path):
            if reason := self.of_entry(prefix, prefix.rpartition("/")[2], is_file=prefix == path):
                return reason
        return None

    def of_entry(self, path: str, name: str, is_file: bool) -> str | None:
        """Return why a file or folder is excluded, given that the folder that holds it is not."""
        if is_system_name(name):
            return _SYSTEM
        if is_file and is_temporary_file(name):
            return _TEMPORARY
        if not self._has_rules:
            return None
        path = folded(path)
        if path in self._own or path.endswith(self._own_endings):
            return _OWN
        if self._ignored_names and self._ignored_names.match(folded(name)):
            return _IGNORED
        if self._ignored_paths and self._ignored_paths.match(path):
            return _IGNORED
        return None


def _any_of(patterns: Sequence[str]) -> re.Pattern[str] | None:
    return re.compile("|".join(map(fnmatch.translate, patterns))) if patterns else None
