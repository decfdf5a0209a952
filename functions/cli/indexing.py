"""Shows the indexing of files, whether a command does that ahead or a search has to."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from functions.project import Project
from ontology.errors import OntologyError


def index_files(project: Project) -> None:
    """Index the files, with a progress bar, so that the first search is quick.

    A failure or Ctrl+C does not fail the command, since a search reads whatever the index lacks.
    """
    from functions.cli.progress import progress

    with suppress(OntologyError, KeyboardInterrupt), progress("Indexing files") as track:
        project.index_files(track)


def show_indexing(project: Project) -> None:
    """Have a function's search show a progress bar, if it has to index files first."""
    if project.store.file_search:
        project.store.file_search.track = _track_while_searching


def _track_while_searching(items: Iterable[Any], total: int, step: str) -> Iterator[Any]:
    from functions.cli.progress import progress  # Most calls need not wait for its imports.

    with progress("Searching") as track:
        yield from track(items, total, step)
