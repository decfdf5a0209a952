"""A backup or an export that runs out of space, or is stopped, leaves nothing behind."""

import os
import signal
import sqlite3
import tempfile
from contextlib import closing

import pytest

from disks import fill, small_disk
from helpers import command, ontofn, python, write_project

OBJECTS = """
class Paper(ObjectType):
    path: Mapped[str] = mapped_column(primary_key=True)
    file: Mapped[Media]

class Row(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
"""


def stocked(folder, url):
    """Make a project with three files and 3,000 rows. Each set is over 64 KB, even if zipped."""
    project = write_project(folder / "project", OBJECTS, settings=f'database = "{url}"')
    (folder / "papers").mkdir()
    for name in "abc":
        (folder / "papers" / f"{name}.bin").write_bytes(os.urandom(40_000))
    (folder / "rows.csv").write_text(
        "\n".join(["id", *(os.urandom(32).hex() for _ in range(3000))])
    )
    assert command("-C", project, "import", "Paper", folder / "papers").exit_code == 0
    assert command("-C", project, "import", "Row", folder / "rows.csv").exit_code == 0
    return project


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return stocked(tmp_path_factory.mktemp("papers"), "sqlite:///ontofn.db")


@pytest.fixture
def disk(tmp_path):
    with small_disk(tmp_path / "disk", 64) as folder:
        yield folder


def test_a_backup_onto_a_full_disk_names_its_target(tmp_path, database_url, disk):
    result = command("-C", stocked(tmp_path, database_url), "backup", disk / "new/copy.db")
    assert result.stderr.startswith(f"Error: {disk}/new/copy.db cannot be written")
    assert "No space left" in result.stderr
    assert list(disk.iterdir()) == []


@pytest.mark.parametrize(
    ("type_name", "target"),
    [("Row", "rows.csv"), ("Row", "rows.xlsx"), ("Paper", "papers"), ("Paper", "papers.csv")],
)
def test_an_export_onto_a_full_disk_names_its_target(project, disk, type_name, target):
    result = command("-C", project, "export", type_name, disk / target)
    assert result.stderr.startswith(f"Error: {disk}/")
    assert result.stderr.endswith("cannot be written: No space left on device.\n")
    assert list(disk.iterdir()) == []


def test_a_workbook_names_the_temporary_folder_when_that_is_full(project, disk, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(disk))
    result = command("-C", project, "export", "Row", disk.parent / "rows.xlsx")
    assert "The temporary folder cannot be written: No space left" in result.stderr


def test_full_standard_output_is_named_in_one_line(project, disk):
    start = f"import os; os.dup2(os.open({str(disk / 'out')!r}, os.O_WRONLY | os.O_CREAT), 1)"
    done = python(f"{start}; from functions.cli import main; main(['export', 'Row'])", cwd=project)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert line.startswith("Error: Standard output cannot be written: No space left")


@pytest.mark.parametrize("flags", [[], ["--demo"]])
def test_a_new_project_on_a_full_disk_leaves_no_file(disk, flags):
    fill(disk)
    result = command("init", disk / "new", *flags)
    assert "No space left" in result.stderr
    assert [path.name for path in disk.rglob("*") if path.is_file()] == ["filler"]


def test_a_migration_with_no_room_for_its_backup_changes_nothing(tmp_path):
    with small_disk(tmp_path / "disk", 4096) as disk:
        project = stocked(disk, "sqlite:///ontofn.db")
        write_project(project, OBJECTS.partition("class Row")[0])
        filler = fill(disk)
        os.truncate(filler, filler.stat().st_size - 300_000)
        done = ontofn("-C", project, "migrate", "--allow-drop")
        assert "ontofn.db-backup-" in done.stderr
        assert "No space left" in done.stderr
        assert [*project.glob("*backup*"), *project.glob(".*.part*")] == []
        with closing(sqlite3.connect(project / "ontofn.db")) as database:
            assert database.execute("SELECT count(*) FROM row").fetchone() == (3000,)


# Sends the signal at an audit event, so that it arrives while a hidden file is being written.
STOPPING = """
    import glob, os, signal, sys
    from functions.cli import main

    def stop(event, _details):
        if event == {event!r} and len(glob.glob({out!r} + "/.*.part")) == {drafts}:
            os.kill(os.getpid(), signal.SIGTERM)

    sys.addaudithook(stop)
    main([*{arguments!r}, {target!r}])
"""


@pytest.mark.parametrize(
    ("arguments", "name", "event", "drafts"),
    [(["backup"], "copy.db", "sqlite3.connect/handle", 1), (["export", "Paper"], "", "open", 2)],
)
def test_sigterm_leaves_nothing(project, tmp_path, arguments, name, event, drafts):
    out = tmp_path / "out"
    code = STOPPING.format(
        event=event, out=str(out), drafts=drafts, arguments=arguments, target=str(out / name)
    )
    assert python(code, cwd=project).returncode == -signal.SIGTERM
    assert list(tmp_path.iterdir()) == []


def test_a_programs_own_signal_handler_stays_in_place(project, tmp_path):
    def handler(_number, _frame):
        pytest.fail("No signal was sent.")

    previous = signal.signal(signal.SIGTERM, handler)
    try:
        assert command("-C", project, "backup", tmp_path / "copy.db").exit_code == 0
        assert signal.getsignal(signal.SIGTERM) is handler
    finally:
        signal.signal(signal.SIGTERM, previous)
