"""`NAME=@path` passes a file, to the parameters that take files and to no others."""

import pytest

from filling import new_order
from functions import Project
from functions.cli.batches import objects_where
from functions.cli.running import parameters_from
from helpers import command, copy_project, plain_sql


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = copy_project("orders", tmp_path_factory.mktemp("orders"), "[limits]\nmedia_mb = 0.01")
    (folder / "a.txt").write_text("first")
    (folder / "b=c.txt").write_text("second")
    (folder / "large.bin").write_bytes(bytes(20_000))
    with Project.open(folder) as project:
        yield project


@pytest.fixture(autouse=True)
def in_its_folder(project, monkeypatch):
    monkeypatch.chdir(project.folder)


def parsed(project, action, *pairs, **options):
    return parameters_from(pairs, **options)(project.catalog.action_named(action), project.store)


def test_a_file_is_applied_once_for_its_key(project):
    order = new_order(project, "o-1")
    arguments = ["apply", "attach", "order=o-1", "file=@a.txt", "--key", "k"]
    assert [command(*arguments).exit_code for _ in range(2)] == [0, 0]
    assert order().file.get_media_content().read() == b"FIRST"
    assert len(project.history(action="attach")) == 1


def test_a_batch_resumes_with_its_file_after_that_has_expired(project):
    orders = [new_order(project, f"b-{n}", title="Batch") for n in range(2)]
    given = parsed(project, "attach", "file=@b=c.txt", for_batch=True)
    plain_sql(project, "DELETE FROM ontofn_uploads")
    objects = objects_where(project, "attach", "order", {"title": "Batch"})
    first = project.apply_each("attach", "order", objects, given)
    assert len(first.failures) == 2
    where = ["--each", "order", "--where", "title=Batch"]
    assert first.id in command("apply", "attach", "file=@b=c.txt", *where).stdout
    assert [each().file.get_media_content().read() for each in orders] == [b"SECOND"] * 2


def test_edit_object_takes_its_key_as_text(project):
    order = new_order(project, "007")
    command("apply", "edit_object", "type=Order", "key=007", 'values={"title": "@a.txt"}')
    assert order().title == "@a.txt"


@pytest.mark.parametrize(
    "pairs", [("files=@a.txt", "files=@b=c.txt"), ('files=["@a.txt", "@b=c.txt"]',)]
)
def test_a_list_takes_several_files_and_a_text_stays_text(project, pairs):
    given = parsed(project, "describe", *pairs, "text=@a.txt", "extra=@a.txt", "raw=@a.txt")
    assert [each.file.filename for each in given.pop("files")] == ["a.txt", "b=c.txt"]
    assert given == {"text": "@a.txt", "extra": "@a.txt", "raw": b"first"}


def test_an_optional_file_may_be_given_or_be_null(project):
    assert parsed(project, "place_order", "file=@a.txt")["file"].file.size_bytes == 5
    assert parsed(project, "place_order", "file=null") == {"file": None}


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        (["file=@nowhere.txt"], "There is no file 'nowhere.txt'"),
        (["file=a.txt"], "put @ before its path: '@a.txt'"),
        (["file=@."], "is not a file"),
        (["file=@large.bin"], "over the limit for one file"),
        (["file=@a.txt", "file=@a.txt"], "Give each parameter once"),
    ],
)
def test_a_wrong_path_gets_a_plain_message(pairs, message):
    result = command("call", "attach", "order=o-1", *pairs)
    assert result.exit_code != 0
    assert message in result.stderr
