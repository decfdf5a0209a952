"""What a script gets while no project is open: the nearest project, and a sandbox of its own.

Each default imports what it needs when it is first used, so that importing `functions` is quick.
"""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from functions.context import current_aliases
from functions.documents.run_context import RunContext, current_run_context
from functions.sdk_names import sdk_names
from ontology.context import current_backend, current_registry

if TYPE_CHECKING:
    from functions.execution.host.rendering import Converter
    from ontology.client.backend import Backend
    from ontology.schema.registry import Registry


def install_defaults() -> None:
    """Give each context value its default, and make the project's `sdk_names` importable."""
    current_backend.default = _nearest_backend
    current_registry.default = _nearest_registry
    current_aliases.default = _nearest_aliases
    current_run_context.default = partial(RunContext, "owner", _ScriptConverter())
    sdk_names.add_those_of_nearest_project()
    sys.meta_path.insert(0, sdk_names)


def _nearest_backend() -> Backend:
    from functions.nearest_project import nearest_backend

    return nearest_backend()


def _nearest_registry() -> Registry:
    from functions.loading.folder import nearest_registry

    return nearest_registry()


def _nearest_aliases() -> Mapping[str, str]:
    from functions.loading.config import nearest_config

    return nearest_config().aliases


class _ScriptConverter:
    """Converts the files of a script. Each thread has a converter, which ends once it is idle."""

    def __init__(self) -> None:
        self._of_thread = threading.local()

    def render(self, data: bytes, filename: str) -> list[bytes]:
        return self._converter().render(data, filename)

    def to_pdf(self, data: bytes, filename: str) -> bytes:
        return self._converter().to_pdf(data, filename)

    def _converter(self) -> Converter:
        from functions.execution.host.backends import shared_sandbox
        from functions.execution.host.rendering import Converter
        from functions.loading.config import Limits

        if getattr(self._of_thread, "pid", None) != os.getpid():  # A fork must not share one.
            self._of_thread.pid = os.getpid()
            self._of_thread.converter = Converter(shared_sandbox(Limits()))
        converter: Converter = self._of_thread.converter
        return converter
