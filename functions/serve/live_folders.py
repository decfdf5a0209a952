"""Keeps live folders in step while a server runs."""

import logging
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from functions.project import Project
from functions.serve.logs import logger

if TYPE_CHECKING:
    from functions.sync.watching import News

# Its own level lets it be heard in `ontofn mcp`, which logs no requests.
_logger = logger.getChild("sync")
_logger.setLevel(logging.INFO)


def kept_in_step(project: Project) -> AbstractContextManager[None]:
    """Watch the project's live folders, if it has any, for the length of the block."""
    if not project.runtime.live_folders:
        return nullcontext()
    from functions.sync.watching import Watcher

    return Watcher(project, _log).in_background()


def _log(news: "News") -> None:
    needs_a_person = news.stopped or news.report.conflicts
    level = logging.WARNING if needs_a_person else logging.INFO
    _logger.log(level, "sync", extra={"fields": {"events": list(news.lines())}})
