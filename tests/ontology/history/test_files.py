"""A file that no object holds can be seen through an entry, by a user who sees its change."""

import pytest

from functions import Project
from helpers import write_project
from ontology import UnknownName
from ontology.history.files import visible_file

OBJECTS = """
class Note(ObjectType):
    id: Mapped[int] = mapped_column(primary_key=True)
    file: Mapped[Media | None]
    __access__ = [Grant("clerk", where=lambda note, user: note.id == 1)]
"""
TOOLS = """
from objects import Note

@function
def start() -> list[OntologyEdit]:
    edits = FoundryClient().ontology.edits()
    edits.objects.Note.create(1)
    edits.objects.Note.create(2)
    return edits.get_edits()

@function
def write(note: Note, text: str) -> list[OntologyEdit]:
    ontology = FoundryClient().ontology
    edits = ontology.edits()
    content = f"{text} {note.id}".encode()
    edits.objects.Note.edit(note).file = ontology.media.upload_media(content, "note.txt")
    return edits.get_edits()

@function
def drop(note: Note) -> list[OntologyEdit]:
    edits = FoundryClient().ontology.edits()
    edits.objects.Note.delete(note)
    return edits.get_edits()

@function
def suggest(note: Note, text: str) -> list[OntologyEdit]:
    return write(note, text)
"""


@pytest.fixture(scope="module")
def notes(tmp_path_factory, new_database):
    """A project, and two batches whose old and new files have all been replaced since."""
    settings = f"""
        database = "{new_database()}"
        users.cy.roles = ["clerk"]
        actions.suggest.approvers = ["clerk"]
    """
    folder = write_project(tmp_path_factory.mktemp("notes"), OBJECTS, TOOLS, settings)
    with Project.open(folder) as project:
        project.apply("start")
        every = project.client.ontology.objects.Note
        steps = [("write", "a"), ("write", "b"), ("suggest", "c"), ("write", "d")]
        _, applied, proposed, _ = (
            project.apply_each(action, "note", every, {"text": text}) for action, text in steps
        )
        yield project, {"applied": applied.id, "proposed": proposed.id}


def can_see(project, media, entry_id):
    with project.open_log() as log:
        try:
            return visible_file(log, media.rid, entry_id) == media
        except UnknownName:
            return False


def check_only_the_entry_shows(owner, entry_id, side):
    with owner.open_log() as log:
        shown, hidden = (getattr(each, side)["file"] for each in log.entry(entry_id).changes)
    clerk = owner.as_user("cy")
    assert can_see(clerk, shown, entry_id)
    assert can_see(owner, hidden, entry_id)
    assert not can_see(clerk, hidden, entry_id)
    assert not can_see(clerk, shown, None)
    assert not can_see(clerk, shown, owner.history(action="start")[0].id)


def test_a_batch_gives_the_right_to_the_files_that_the_user_sees_in_it(notes):
    owner, batches = notes
    check_only_the_entry_shows(owner, batches["proposed"], "after")
    owner.apply_each("drop", "note", owner.client.ontology.objects.Note)
    check_only_the_entry_shows(owner, batches["applied"], "before")
    check_only_the_entry_shows(owner, batches["applied"], "after")
