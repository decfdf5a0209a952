"""A SQLite database on a read-only or full disk can be read, and a write names the cause."""

import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager

import pytest

from disks import fill, read_only_view, small_disk
from functions import Project
from helpers import command, copy_project, execute
from ontology import OntologyError

ROWS = 3000


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    folder = copy_project("shop", tmp_path_factory.mktemp("shop"))
    (folder / "old.csv").write_text("id,name\n" + "".join(f"c{n},n{n}\n" for n in range(ROWS)))
    (folder / "new.csv").write_text("id,name\nnew,New\n")
    assert command("-C", folder, "import", "Customer", folder / "old.csv").exit_code == 0
    return folder


@pytest.fixture
def source(stocked, tmp_path):
    return shutil.copytree(stocked, tmp_path / "source")


@pytest.fixture
def read_only(source, tmp_path):
    with read_only_view(source, tmp_path / "view") as folder:
        yield folder


@pytest.fixture
def full(stocked, tmp_path):
    with small_disk(tmp_path / "disk", 4096) as disk:
        folder = shutil.copytree(stocked, disk / "shop")
        fill(disk)
        yield folder


@contextmanager
def other_writer(folder):
    """Have another process add a customer. Until the block ends, that is only in the -wal file."""
    code = """if True:
        import sqlite3, sys
        database = sqlite3.connect(sys.argv[1], isolation_level=None)
        database.execute("INSERT INTO customer VALUES ('late', hex(randomblob(9)))")
        print(flush=True)
        sys.stdin.read()
        database.close()
    """
    arguments = [sys.executable, "-c", code, folder / "ontofn.db"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        yield


def count(project):
    return project.client.ontology.objects.Customer.count().compute()


@pytest.mark.parametrize("place", ["read_only", "full"])
def test_reading_commands_work(place, request, tmp_path):
    folder = request.getfixturevalue(place)
    assert "import: 3,000 objects created" in command("-C", folder, "log").stdout
    assert len(command("-C", folder, "export", "Customer").stdout.splitlines()) == ROWS + 1
    assert command("-C", folder, "backup", tmp_path / "copy.db").exit_code == 0
    with closing(sqlite3.connect(tmp_path / "copy.db")) as copy:
        assert copy.execute("SELECT count(*) FROM customer").fetchone() == (ROWS,)


@pytest.mark.parametrize(("place", "cause"), [("read_only", "read-only"), ("full", "disk is full")])
def test_writing_commands_name_the_cause(place, cause, request):
    folder = request.getfixturevalue(place)
    for arguments in (
        ["import", "Customer", folder / "new.csv"],
        ["token"],
        ["prune", "--before", "2999-01-01"],
        ["migrate"],
    ):
        assert cause in command("-C", folder, *arguments).stderr


def test_a_user_is_told_the_cause_but_not_the_path(source, read_only):
    with (source / "ontofn.toml").open("a") as settings:
        settings.write('[users.lex]\nroles = ["legal"]\n')
    result = command("-C", read_only, "--as", "lex", "import", "Customer", source / "new.csv")
    assert result.stderr.startswith("Error: The database cannot be written: it or its folder is")


def test_a_database_that_cannot_be_created_names_the_cause(source, read_only):
    (source / "ontofn.db").unlink()
    assert "cannot be created: it or its folder is read" in command("-C", read_only, "log").stderr


def test_an_open_project_sees_each_commit_of_another_user(source, read_only):
    with Project.open(read_only) as project:
        assert count(project) == ROWS
        with other_writer(source):
            assert count(project) == ROWS + 1
        assert count(project) == ROWS + 1


def test_a_read_fails_if_another_user_rewrites_the_file_under_it(source, read_only):
    with Project.open(read_only) as project:
        customers = iter(project.client.ontology.objects.Customer)
        next(customers)
        with other_writer(source):
            pass
        with pytest.raises(OntologyError, match="changed by another program during this read"):
            list(customers)


def test_a_wal_file_that_cannot_be_recovered_is_never_ignored(source, tmp_path):
    with other_writer(source):
        crashed = shutil.copytree(
            source, tmp_path / "crashed", ignore=shutil.ignore_patterns("*-shm")
        )
    with read_only_view(crashed, tmp_path / "view") as folder:
        assert "still in a -wal" in command("-C", folder, "log").stderr


def test_writing_works_again_once_there_is_space(full):
    with Project.open(full) as project:
        assert count(project) == ROWS
        (full.parent / "filler").unlink()
        [entry] = project.log.entries(1)
        assert project.undo(entry.id).status == "applied"


def test_a_full_temporary_folder_is_named(source, tmp_path, monkeypatch):
    with small_disk(tmp_path / "disk", 64) as disk, Project.open(source) as project:
        fill(disk)
        monkeypatch.setattr(tempfile, "tempdir", str(disk))
        with pytest.raises(OntologyError, match="sandbox cannot start. The temporary folder"):
            execute(project, "print(1)")
        with pytest.raises(OntologyError, match="temporary folder cannot be written: No space"):
            project.client.ontology.media.upload_media(bytes(9 * 2**20), "large.bin")
