"""`[folders.TYPE]`, and what may and may not lie in or around a live folder."""

import pytest

from functions import Project
from helpers import command, execute, keys, store_edits, write_project
from ontology.errors import InvalidEdits, ProjectError, Refused, SandboxError

OBJECTS = """
class Doc(ObjectType):
    path: Mapped[str] = mapped_column(primary_key=True)
    file: Mapped[Media | None]

class Pair(ObjectType):
    path: Mapped[str] = mapped_column(primary_key=True)
    draft: Mapped[Media | None]
    signed: Mapped[Media | None]

class Numbered(ObjectType):
    id: Mapped[int] = mapped_column(primary_key=True)
    file: Mapped[Media | None]

class Plain(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
"""
SHARE = 'folders.Doc.path = "../share"\n'


def create(project, key):
    def record(client, edits):
        edits.objects.Doc.create(key, file=client.ontology.media.upload_media(b"text", "a.txt"))

    return store_edits(project, record)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('folders.Docs.path = "x"', r"\[folders.Docs\].*Did you mean 'Doc'"),
        ('folders.Numbered.path = "x"', "needs a str key"),
        ('folders.Plain.path = "x"', "needs a Media property"),
        ('folders.Pair.path = "x"', 'property = "draft"'),
        ('folders.Pair = {path = "x", property = "sign"}', "Did you mean 'signed'"),
        ('folders.Doc.property = "file"', "`folders.Doc.path` is missing"),
        ('folders.Doc = {path = "x", ignored = []}', "Did you mean 'ignore'"),
        ('folders.Doc.path = ""', "must name a folder"),
        ('folders.Doc.path = "smb://server/share"', "Mount"),
        ('folders.Doc.path = "~nobody-at-all/x"', "No home folder"),
        ('media = "files"\nfolders.Doc.path = "files/x"', "project's own data"),
        (SHARE + 'folders.Pair = {path = "../share/x", property = "draft"}', "overlap"),
        (SHARE + 'folders.Pair = {path = "../link", property = "draft"}', "overlap"),
        (SHARE + 'sandbox.read = ["../share/templates"]', "whatever the grants"),
    ],
)
def test_unusable_settings_are_refused(make_project, tmp_path, settings, message):
    (tmp_path / "link").symlink_to("share")

    with pytest.raises(ProjectError, match=message):
        make_project(OBJECTS, settings=settings)


def test_a_project_works_while_its_folder_is_missing(make_project, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    project = make_project(OBJECTS, settings='folders.Doc.path = "~/share"')

    assert project.runtime.live_folders["Doc"].folder.root == tmp_path / "share"
    assert create(project, "a.txt").status == "applied"
    with pytest.raises(InvalidEdits, match="runs when"):
        create(project, "a.exe")
    assert not (tmp_path / "share").exists()


def test_the_sandbox_may_not_be_given_a_folder_around_it(make_project, tmp_path):
    (tmp_path / "drive").mkdir()
    settings = 'folders.Doc.path = "../drive/share"\nsandbox.read = ["../drive"]'

    with pytest.raises(SandboxError, match="could read '.../share'"):
        execute(make_project(OBJECTS, settings=settings), "1")


@pytest.mark.parametrize(("home", "path"), [("", "."), ("agent/", "..")])
def test_the_projects_own_files_are_neither_pulled_nor_written(tmp_path, home, path):
    settings = f"""
    database = "sqlite:///data.sqlite"
    media = "blobs"
    folders.Doc = {{path = "{path}", allow_executable = ["*"]}}
    """
    folder = write_project(tmp_path / home, OBJECTS, settings=settings)
    (folder / "env").mkdir()
    (folder / "env/pyvenv.cfg").touch()
    (tmp_path / "a.txt").write_text("a")
    own = ["ontofn.toml", "tools.py", "json.py", "pkg/__init__.py", "DATA.sqlite", "blobs/a"]
    own += ["data.sqlite-journal", "env/a.txt", "pytest.ini", "a.dist-info/entry_points.txt"]
    own += ["reports/pyvenv.cfg"]

    with Project.open(folder) as project:
        project.sync()
        project.sync()  # By now the media folder has a file.
        assert keys(project.client.ontology.objects.Doc) == ["a.txt"]
        for key in [*(home + each for each in own), "conftest.py", "AGENTS.md"]:
            with pytest.raises(InvalidEdits, match="project"):
                create(project, key)
        create(project, "allowed.exe")
    assert (tmp_path / "allowed.exe").exists()


@pytest.mark.parametrize("outbox", ["share", "share/out", ".", "link/out"])
def test_an_outbox_may_not_overlap_it(make_project, tmp_path, outbox):
    project = make_project(OBJECTS, settings=SHARE)
    (tmp_path / "link").symlink_to("share")

    with pytest.raises(Refused, match="overlaps the live folder of Doc"):
        project.tools(outbox=tmp_path / outbox)
    for server in ("mcp", "serve"):
        result = command("-C", project.folder, server, "--outbox", tmp_path / outbox)
        assert "overlaps the live folder of Doc" in result.output
    assert project.tools(outbox=tmp_path / "share-outbox")


def test_an_export_or_a_backup_may_not_write_into_it(make_project, tmp_path):
    project = make_project(OBJECTS, settings=SHARE)
    create(project, "share/a.txt")

    for target in ("share", "share/docs.csv", "."):
        with pytest.raises(Refused, match="run `ontofn sync`"):
            project.export_to("Doc", tmp_path / target, force=True)
    for words in (
        ["backup", tmp_path / "share/backup.db"],
        ["copy", "--database", "sqlite:///../share/copy.db"],
        ["copy", "--database", "sqlite:///copy.db", "--media", "../share"],
    ):
        assert "is in the live folder" in command("-C", project.folder, *words).output
    assert not (tmp_path / "share").exists()
    assert project.export_to("Doc", tmp_path / "docs.csv").files == 1
