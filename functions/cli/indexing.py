"""Indexes new files after a command that stored them, so that the first search is quick."""

from contextlib import suppress

from functions.cli.progress import progress
from functions.project import Project
from ontology.errors import OntologyError


def index_files(project: Project) -> None:
    """Index the files, with a progress bar.

    A failure or Ctrl+C does not fail the command, since a search reads whatever the index lacks.
    """
    with suppress(OntologyError, KeyboardInterrupt), progress("Indexing files") as track:
        project.index_files(track)
