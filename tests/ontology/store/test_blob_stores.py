"""Files kept in a folder or in S3."""

import traceback
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from functions import Project
from helpers import apply, command, copy_project, editing, execute, plain_sql
from ontology import OntologyError
from ontology.maintenance.prune import prune
from seaweed import KEY, SECRET, bucket_at

LATER = datetime.now(UTC) + timedelta(days=1)


@pytest.fixture(scope="module", params=["folder on sqlite", "s3 on postgresql"])
def opened(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("storage")
    if request.param.startswith("folder"):
        settings = 'media = "files"'

        def names():
            return sorted(each.name for each in (folder / "files").glob("*/*"))
    else:
        bucket = bucket_at(request.getfixturevalue("s3").target, "bank")
        url = request.getfixturevalue("new_postgres_database")()
        settings = f'media = "s3://media/bank"\ndatabase = "{url}"'

        def names():
            return sorted(each["path"][3:] for each in bucket.list().collect())

    with Project.open(copy_project("bank", folder, settings)) as project:
        apply(project, "for key in 'ab': edits.objects.Account.create(key, balance=0)")
        yield SimpleNamespace(project=project, names=names, is_s3="s3" in settings)


@pytest.fixture
def storage(opened):
    apply(opened.project, "for key in 'ab': edits.objects.Account.edit(key).statement = None")
    age_loose_files(opened.project)
    prune(opened.project.store, LATER, preview=False)
    assert opened.names() == []
    return opened


def age_loose_files(project):
    plain_sql(project, "UPDATE ontofn_loose_files SET since = '2020-01-01 00:00:00.000000'")


def attaching(key, content):
    file = f"client.ontology.media.upload_media({content!r}, 'a.txt')"
    return f"edits.objects.Account.edit({key!r}).statement = {file}"


def statement(project, key):
    media = project.client.ontology.objects.Account.get(key).statement
    return media and media.get_media_content().read()


def test_a_file_is_kept_once_outside_the_database_and_pruned(storage):
    project = storage.project
    apply(project, attaching("a", b"one"))
    apply(project, attaching("b", b"one"))
    assert len(storage.names()) == 1
    assert plain_sql(project, "SELECT content FROM ontofn_blobs") == [(None,)]
    project.undo(apply(project, attaching("a", b"two")).id)
    project.preview("execute_code_with_edits", editing(attaching("a", b"three")))
    assert prune(project.store, LATER, preview=True).files == 1
    assert len(storage.names()) == 2
    prune(project.store, LATER, preview=False)
    assert statement(project, "a") == b"one"
    assert len(storage.names()) == 1


@pytest.mark.parametrize("is_overdue", [False, True])
def test_a_prune_during_a_commit_takes_nothing_that_it_needs(storage, monkeypatch, is_overdue):
    """The commit needs an old file that the prune does take, and a new one that is on its way."""
    project, blob_store = storage.project, type(storage.project.store.database.blob_store)
    project.undo(apply(project, attaching("a", b"old")).id)
    put, pruned = blob_store.put, []

    def put_and_prune(*arguments):
        put(*arguments)
        if not pruned:
            if is_overdue:
                age_loose_files(project)
            pruned.append(prune(project.store, LATER, preview=False).files)

    monkeypatch.setattr(blob_store, "put", put_and_prune)
    apply(project, f"{attaching('a', b'old')}; {attaching('b', b'new')}")
    assert pruned == [1]
    assert statement(project, "a") == b"old"
    assert statement(project, "b") == b"new"
    assert len(storage.names()) == 2


def test_a_changed_file_is_never_read_as_the_original(storage):
    apply(project := storage.project, attaching("a", b"true"))
    [(name,)], blob_store = (
        plain_sql(project, "SELECT name FROM ontofn_blobs"),
        project.store.database.blob_store,
    )
    blob_store.delete(name)
    blob_store.put(name, b"fake")
    with pytest.raises(OntologyError, match="missing or damaged"):
        statement(project, "a")


def test_code_reaches_neither_the_keys_nor_the_folder(storage):
    apply(project := storage.project, attaching("a", b"one"))
    assert SECRET not in execute(project, "print(os.environ)")
    if not storage.is_s3:
        [path] = (project.folder / "files").glob("*/*")
        assert "PermissionError" in execute(project, f"open({str(path)!r})")


@pytest.mark.parametrize("opened", ["s3 on postgresql"], indirect=True)
def test_an_outage_changes_nothing_and_passes(storage, s3, monkeypatch):
    apply(project := storage.project, attaching("a", b"one"))
    with monkeypatch.context() as patch:
        patch.setattr(s3, "fate", lambda _: "drop")
        for code in (
            attaching("b", b"two"),
            "objects.Account.get('a').statement.get_media_content()",
        ):
            with pytest.raises(OntologyError, match=r"^Nothing was changed: .* cannot be reached"):
                apply(project, code)
    assert statement(project, "b") is None
    apply(project, attaching("b", b"two"))
    assert statement(project, "b") == b"two"


def test_a_wrong_key_is_named_and_never_quoted(s3, tmp_path, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", wrong := SECRET[::-1])
    with (
        Project.open(copy_project("bank", tmp_path, 'media = "s3://media/x"')) as project,
        pytest.raises(OntologyError, match="AWS_SECRET_ACCESS_KEY") as raised,
    ):
        project.store.stage(b"a", "a.txt")
    told = "".join(traceback.format_exception(raised.value))
    assert KEY not in told
    assert wrong not in told


@pytest.mark.parametrize("place", ["gs://bucket", "s3://id:hunter2@bucket/x"])
def test_another_kind_of_url_is_refused(tmp_path, place):
    said = command("-C", copy_project("bank", tmp_path, f'media = "{place}"'), "log").stderr
    assert "s3://bucket/prefix" in said
    assert "hunter2" not in said
