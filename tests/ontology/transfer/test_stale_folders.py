"""Importing from and exporting to a folder that people and the project have both changed."""

import pytest

from functions import Project
from helpers import empty, store_edits, write_project
from ontology import Refused

OBJECTS = """
class Note(ObjectType):
    path: Mapped[str] = mapped_column(primary_key=True)
    is_secret: Mapped[bool] = mapped_column(default=False)
    file: Mapped[Media]
    __access__ = [Grant("staff", where=lambda note, user: note.is_secret == False)]
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory, new_database):
    settings = f'database = "{new_database()}"\n[users]\nana = {{ roles = ["staff"] }}'
    with Project.open(write_project(tmp_path_factory.mktemp("notes"), OBJECTS, "", settings)) as it:
        yield it


@pytest.fixture
def folder(project, tmp_path):
    """A folder of three files, which the project has imported."""
    empty(project)
    for name in ("a.txt", "b.txt", "c.txt"):
        (tmp_path / name).write_text(f"{name} in {tmp_path.name}")
    project.import_from("Note", tmp_path)
    return tmp_path


def rewrite(project, *paths, is_secret=False):
    def record(client, edits):
        for path in paths:
            note = edits.objects.Note.edit(path)
            note.file = client.ontology.media.upload_media(b"edited", path)
            note.is_secret = is_secret

    return store_edits(project, record)


def refusal(project, folder):
    with pytest.raises(Refused) as raised:
        project.export_to("Note", folder)
    return str(raised.value).replace(f"{folder}/", "")


def test_import_warns_of_each_file_that_it_would_put_back(project, folder):
    edit = rewrite(project, "a.txt", "b.txt")
    (folder / "b.txt").write_text("never seen before")
    deletion = store_edits(project, lambda _client, edits: edits.objects.Note.delete("c.txt"))

    plan = project.preview_import("Note", folder)

    edited, deleted = plan.warnings
    assert "earlier version of a.txt, and" in edited
    assert edit.id in edited
    assert "earlier version of c.txt, and" in deleted
    assert deletion.id in deleted
    assert project.import_from("Note", folder).warnings == plan.warnings
    assert project.preview_import("Note", folder).warnings == []


def test_export_leaves_equal_files_alone(project, folder):
    (folder / "a.txt").unlink()
    inode = (folder / "b.txt").stat().st_ino

    assert project.export_to("Note", folder).files == 3
    assert (folder / "a.txt").exists()
    assert (folder / "b.txt").stat().st_ino == inode


def test_export_recommends_force_only_if_no_work_would_be_lost(project, folder):
    rewrite(project, "a.txt", "b.txt")
    assert "holds: a.txt, b.txt.\nTo overwrite, pass --force" in refusal(project, folder)

    (folder / "b.txt").write_text("newer work")
    message = refusal(project, folder)
    assert "could not be undone: b.txt." in message
    assert "versions that the project holds: a.txt." in message
    assert "ontofn sync" in message
    assert "--force" not in message
    assert (folder / "b.txt").read_text() == "newer work"


def test_a_version_that_is_hidden_from_the_user_is_not_recognised(project, folder):
    rewrite(project, "a.txt", is_secret=True)
    store_edits(
        project, lambda _, edits: setattr(edits.objects.Note.edit("a.txt"), "is_secret", False)
    )
    ana = project.as_user("ana")

    assert "earlier version" in project.preview_import("Note", folder).warnings[0]
    assert ana.preview_import("Note", folder).warnings == []
    assert "could not be undone: a.txt." in refusal(ana, folder)
