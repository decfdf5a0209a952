"""The keys that a plan may give to the objects of a live folder."""

import shutil
from dataclasses import replace

import pytest

from functions import Project
from functions.actions.operations import Seed, Upload
from helpers import editing, empty, execute, preview, sqlite_only, store_edits, write_project
from ontology.errors import InvalidEdits
from ontology.transfer.edit_source import BuiltEdits
from ontology_sdk import FoundryClient

OBJECTS = """
class Doc(ObjectType):
    path: Mapped[str] = mapped_column(primary_key=True)
    file: Mapped[Media | None]
    owner: Mapped[str | None]
    __access__ = [Grant("staff", where=lambda doc, user: doc.owner == "ana")]
"""
TOOLS = """
from objects import Doc

@function(edits=[Doc])
def copy(doc: Doc, ending: str) -> list[OntologyEdit]:
    edits = FoundryClient().ontology.edits()
    edits.objects.Doc.create(doc.path + ending, file=doc.file)
    return edits.get_edits()
"""
SETTINGS = """
database = "{}"
users = {{ ana = {{ roles = ["staff"] }} }}
folders.Doc = {{ path = "../share", ignore = ["*.bak"], allow_executable = [".SH"] }}
"""


@pytest.fixture(scope="module")
def opened(tmp_path_factory, new_database):
    folder = tmp_path_factory.mktemp("keys") / "project"
    settings = SETTINGS.format(new_database())
    (folder.parent / "share").mkdir()
    with Project.open(write_project(folder, OBJECTS, TOOLS, settings)) as project:
        project.runtime.live_folders["Doc"].folder.quiet_seconds = 0.01
        project.sync()
        yield project


@pytest.fixture
def share(opened):
    return opened.folder.parent / "share"


@pytest.fixture
def project(opened, share):
    yield opened
    empty(opened)
    for each in share.glob("[!.]*"):
        shutil.rmtree(each) if each.is_dir() and not each.is_symlink() else each.unlink()


def changing(create=(), delete=(), edit=(), content=b"text", owner="ana"):
    def record(client, edits):
        file = content and client.ontology.media.upload_media(content, "a.txt")
        for key in delete:
            edits.objects.Doc.delete(key)
        for key in create:
            edits.objects.Doc.create(key, file=file, owner=owner)
        for key in edit:
            edits.objects.Doc.edit(key).file = file

    return record


def plan(project, *create, **more):
    def build(snapshot):
        client = FoundryClient.on(snapshot)
        edits = client.ontology.edits()
        changing(create, **more)(client, edits)
        return BuiltEdits(edits.get_edits())

    return project.preview_operation(Seed(build))


def pull(project, share, *paths):
    for path in paths:
        (share / path).parent.mkdir(exist_ok=True)
        (share / path).write_bytes(b"from a person")
    assert len(project.sync().pulled) == len(paths)


REFUSED = {
    "absolute": ["/etc/a.txt"],
    r"'\.\.'": ["../a.txt", "a/../../a.txt"],
    "empty part": ["a//b.txt", "a/", "./a.txt"],
    "backslash": ["a\\b.txt", "a\\..\\b.txt"],
    "never synced": [".env", ".git/config", "a/.b", "~$a.docx", "a.tmp", "DESKTOP.INI", "a.txt~"],
    "ontofn.toml": ["sub/ontofn.toml"],
    "`ignore`": ["a.BAK"],
    "device": ["CON", "nul.txt", "a/Com1.tar.gz", "aux/a.txt", "LPT²", "prn .txt"],
    "does not allow": ["C:a.txt", "a.txt:stream", "a?.txt", 'a".txt', "a*/b.txt"],
    "unprintable": ["a\n.txt", "a\u202etxt.doc", "a\x7f", "a\u200b.txt", "a\uf03a.txt"],
    "drops": ["a.txt.", "a.txt ", "a /b.txt", " a.txt"],
    "aliases": ["CONTRA~1.DOC", "progra~1/a.txt"],
    "at most": ["a" * 256, "é" * 128, "/".join(["a" * 200] * 6)],
    "deep": ["a/" * 64 + "a"],
    "runs when": ["a.exe", "a.pdf.BAT", "a.lnk", "a.url", "a.py", "a.desktop", "a.ex\u200de"],
    "macros": ["a.xlsm", "a.DOCM", "a.xls"],
}
ACCEPTED = ["a.docx", "Q1 (final) & more, v2.xlsx", "契約/見積書.pdf", "console.txt", "a~b.txt"]
ACCEPTED += ["README", "a..b.txt", "a.exe/b.txt", "क्\u200dष.txt", "x" * 255, "allowed.sh"]


@sqlite_only
@pytest.mark.parametrize("reason", REFUSED)
def test_an_unsafe_key_is_refused(project, reason):
    for key in REFUSED[reason]:
        with pytest.raises(InvalidEdits, match=reason):
            plan(project, key)


@sqlite_only
def test_ordinary_keys_are_accepted(project):
    assert len(plan(project, *ACCEPTED).changes) == len(ACCEPTED)


CLASHES = [
    ("Reports/a.txt", "Reports/A.TXT", "only by case"),
    ("Reports/a.txt", "reports/b.txt", "only by case"),
    ("Reports/a.txt", "reports", "only by case"),
    ("caf\u00e9.txt", "cafe\u0301.txt", "only by case"),
    ("Éa.txt", "éa.txt", "only by case"),
    ("Reports/a.txt", "Reports", "folder"),
    ("Reports/a.txt", "Reports/a.txt/b.txt", "folder"),
]


@pytest.mark.parametrize(("first", "second", "reason"), CLASHES)
def test_a_key_may_not_clash_with_another(project, first, second, reason):
    with pytest.raises(InvalidEdits, match=reason):
        plan(project, first, second)

    store_edits(project, changing([first], content=None))  # So it is not in the folder.
    with pytest.raises(InvalidEdits, match=reason):
        plan(project, second)
    assert plan(project, second, delete=[first])


@sqlite_only
@pytest.mark.parametrize(("first", "second", "reason"), CLASHES)
def test_a_key_may_not_clash_with_a_file_that_is_not_pulled(project, share, first, second, reason):
    (share / first).parent.mkdir(exist_ok=True)
    (share / first).touch()

    with pytest.raises(InvalidEdits, match=reason):
        plan(project, second)


@sqlite_only
def test_a_file_can_be_renamed_to_another_case(project, share):
    pull(project, share, "old/a.txt")

    store_edits(project, changing(["Old/A.txt"], ["old/a.txt"], content=b"from a person"))

    assert [str(each.relative_to(share)) for each in share.rglob("*.txt")] == ["Old/A.txt"]


def test_of_two_proposals_that_clash_only_one_is_approved(project):
    first, second = (
        store_edits(project.as_user("ana"), changing([key], content=None), propose=True)
        for key in ("a.txt", "A.txt")
    )
    project.approve(first.id)

    with pytest.raises(InvalidEdits, match="The other is 'a.txt'"):
        project.approve(second.id)


@sqlite_only
def test_a_refusal_does_not_name_a_hidden_object(project, share):
    store_edits(project, changing(["Secret/Merger.txt"], owner="lee"))
    store_edits(project, changing(["Hers/a.txt"]))
    (share / "Unpulled.txt").touch()
    ana = project.as_user("ana")

    for key in ("secret/a.txt", "unpulled.txt"):
        with pytest.raises(InvalidEdits, match="only by case") as refused:
            plan(ana, key)
        assert "The other is" not in str(refused.value)
    with pytest.raises(InvalidEdits, match="The other is 'Hers'"):
        plan(ana, "hers/b.txt")


@sqlite_only
def test_a_key_may_not_lead_through_a_link(project, share):
    (share / "out").symlink_to(project.folder)
    (share / "link.txt").symlink_to(project.folder / "absent.txt")

    for key in ("out/a.txt", "link.txt"):
        with pytest.raises(InvalidEdits, match="a link"):
            plan(project, key)


@sqlite_only
def test_what_people_put_there_can_be_edited_and_put_back(project, share):
    theirs = ["Budget.xlsm", "Q1: plans/what?.txt", "twin.txt", "TWIN.txt"]
    pull(project, share, *theirs, "run.bat")

    store_edits(project, changing(["Q1: plans/new.txt"], edit=theirs, content=b"edited"))
    assert {(share / each).read_bytes() for each in theirs} == {b"edited"}
    with pytest.raises(InvalidEdits, match="runs when"):
        plan(project, edit=["run.bat"])

    deleted = store_edits(project, changing(delete=[*theirs[:2], "run.bat"]))
    assert not (share / "run.bat").exists()
    with pytest.raises(InvalidEdits, match="runs when"):
        plan(project, "run.bat")
    project.undo(deleted.id)
    assert (share / "run.bat").read_bytes() == b"from a person"
    assert (share / "Budget.xlsm").read_bytes() == b"edited"


@sqlite_only
def test_every_way_in_is_checked(project, share, tmp_path):
    store_edits(project, changing(["a"]))
    store_edits(project, changing(["b.txt"], content=None))
    (share / "B.txt").touch()
    (tmp_path / "incoming").mkdir()
    (tmp_path / "incoming/a.exe").write_bytes(b"MZ")
    code = 'edits.objects.Doc.create("../a.txt")'
    harmless = plan(project, "c.txt", content=None)
    [change] = harmless.changes
    forged = replace(change, key="../c.txt", after={**change.after, "path": "../c.txt"})

    for attempt in (
        lambda: preview(project, code),
        lambda: project.commit(replace(harmless, changes=[forged])),
        lambda: store_edits(project.as_user("ana"), changing(["../a.txt"]), propose=True),
        lambda: project.import_from("Doc", tmp_path / "incoming"),
        lambda: project.submit(Upload("Doc", "b.txt", "file", "b.txt", b"text")),
    ):
        with pytest.raises(InvalidEdits, match="cannot be written to its live folder"):
            attempt()
    assert "Applying them would fail" in str(project.run("execute_code", editing(code)).notices)
    docs = project.client.ontology.objects.Doc
    batch = project.apply_each("copy", "doc", docs, {"ending": ".exe"}, workers=1)
    assert batch.counts["failed"] == 2


@sqlite_only
def test_the_sandbox_cannot_read_the_folder(project, share):
    (share / "a.txt").write_text("secret")

    assert "PermissionError" in execute(project, f"print(open({str(share / 'a.txt')!r}).read())")
