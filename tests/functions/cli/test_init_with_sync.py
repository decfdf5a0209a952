"""`ontofn init --from FOLDER --sync`."""

import pytest

from functions import Project
from helpers import command, store_edits


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    """The working directory, which holds the folders `memos` and `empty`."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    (tmp_path / "memos").mkdir()
    (tmp_path / "memos/a.txt").write_text("first")
    return tmp_path


def init(folder, *sources):
    return command("init", folder, *(f"--from={each}" for each in sources), "--sync")


def stored(folder, type_name):
    with Project.open(folder) as project:
        objects = getattr(project.client.ontology.objects, type_name)
        return {each.path: each.file.get_media_content().read().decode() for each in objects}


def everything_in(folder):
    """Return each path with its content, apart from the database's, which opening may change."""
    paths = (each for each in folder.rglob("*") if "ontofn.db-" not in each.name)
    return {x: x.is_file() and x.suffix != ".db" and x.read_bytes() for x in paths}


def test_several_folders_become_live_and_a_repeat_changes_nothing(here):
    result = init("p", "memos", "empty")

    assert result.exit_code == 0
    assert "ontofn -C p mcp --propose --console" in result.stderr
    settings = (here / "p/ontofn.toml").read_text()
    assert '[folders.Memos]\npath = "../memos"\n' in settings
    assert stored("p", "Memos") == {"a.txt": "first"}

    (here / "empty/b.txt").write_text("later")
    assert init("p", "empty").exit_code == 0
    assert (here / "p/ontofn.toml").read_text() == settings
    assert stored("p", "Empty") == {"b.txt": "later"}


@pytest.mark.parametrize("project", ["memos", "memos/project"])
def test_a_project_inside_its_folder_leaves_its_own_files_out(project):
    assert init(project, "memos").exit_code == 0
    assert list(stored(project, "Memos")) == ["a.txt"]


def test_an_imported_type_becomes_live_and_keeps_the_later_work_of_both_sides(here):
    def rewrite(client, edits):
        edits.objects.Memos.edit("a.txt").file = client.ontology.media.upload_media(
            b"ours", "a.txt"
        )

    (here / "memos/b.txt").write_text("second")
    command("init", "p", "--from", "memos")
    with Project.open("p") as project:
        store_edits(project, rewrite)
    (here / "memos/b.txt").write_text("theirs")
    (here / "other/memos").mkdir(parents=True)
    assert "has none of the files in other/memos" in init("p", "other/memos").stderr

    assert init("p", "memos").exit_code == 0

    assert (here / "memos/a.txt").read_text() == "ours"
    assert stored("p", "Memos") == {"a.txt": "ours", "b.txt": "theirs"}


def test_a_refusal_leaves_everything_as_it_was(here):
    (here / "memos/inner").mkdir()
    init("p", "memos")
    before = everything_in(here)

    assert "overlap" in init("p", "memos/inner").stderr
    assert "already the live folder of another project" in init("new/q", "memos").stderr
    assert init("new/q", "missing").exit_code == 2
    assert everything_in(here) == before


def test_ctrl_c_in_the_first_sync_removes_a_new_project_and_its_binding(here, monkeypatch):
    def interrupted(*_arguments, **_options):
        assert (here / "memos/.ontofn-sync").exists()
        raise KeyboardInterrupt

    monkeypatch.setattr("functions.sync.disk.folder.Folder.read", interrupted)
    before = everything_in(here)

    assert init("new/p", "memos").exit_code == 1
    assert everything_in(here) == before
