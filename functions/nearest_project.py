"""The project that a script gets when it has opened none."""

import threading
from pathlib import Path

from functions.folders import find_project
from functions.loading.config import read_config
from functions.project import Project
from functions.runtime import Runtime
from ontology.client.backend import Backend

_nearest: dict[Path, Project] = {}
_nearest_lock = threading.RLock()


def nearest_backend() -> Backend:
    """Return the data of the nearest project, for a script that has opened none."""
    folder = find_project()
    with _nearest_lock:
        if folder not in _nearest:
            _nearest[folder] = Project(Runtime(folder, read_config(folder)), None)
        return _nearest[folder].store.live
