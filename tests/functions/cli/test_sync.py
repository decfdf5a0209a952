"""`ontofn sync`, and what the other commands say of live folders."""

import json
import shlex
import signal
import subprocess

import pytest

from helpers import command, editing
from live_notes import Notes, eventually
from preloading import preloaded_ontofn


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    notes = Notes(tmp_path_factory.mktemp("notes"))
    with notes.project:
        yield notes


def run(notes, *arguments):
    return command("-C", notes.folder, *arguments)


def test_a_preview_lists_what_the_sync_then_does(notes):
    notes.save("new.txt", "new")

    preview = run(notes, "sync", "--preview")
    assert notes.stored("new.txt") is None
    assert preview.stdout.endswith("Preview of sync: 1 pulled. Nothing was changed.\n")

    synced = run(notes, "sync")
    assert synced.exit_code == 0
    assert synced.stdout.startswith("pulled Note 'new.txt'")
    assert notes.stored("new.txt") == "new"
    assert run(notes, "sync").stdout == "Sync: everything is in step.\n"


def test_a_conflict_shows_both_sides_and_a_command_that_settles_it(notes):
    notes.add_conflicts("it's mine.txt", "-dash.txt")

    listed = run(notes, "sync")
    assert listed.exit_code == 1
    assert "    folder:  '60 days'\n    project: '45 days'\n" in listed.stdout
    as_json = json.loads(run(notes, "sync", "--json").stdout)
    assert as_json["status"] == "conflicts"
    assert as_json["conflicts"][0]["places"][0]["in_folder"] == "60 days"

    offered = [x for x in listed.stdout.splitlines() if "--keep project" in x]
    assert [command(*shlex.split(line)[1:]).exit_code for line in offered] == [0, 0]
    assert "45 days" in (notes.share / "it's mine.txt").read_text()
    assert notes.project.conflicts() == []


def test_keep_takes_paths_as_the_shell_completes_them(notes, monkeypatch):
    notes.add_conflicts("sub/a.txt", "a.txt")
    monkeypatch.chdir(notes.share / "sub")

    assert "could mean several files" in run(notes, "sync", "--keep", "folder", "a.txt").stderr
    assert "Did you mean 'a.txt'" in run(notes, "sync", "--keep", "folder", "a.tx").stderr
    assert run(notes, "sync", "--keep", "folder", "./a.txt", "../a.txt").exit_code == 0
    assert "60 days" in notes.stored("sub/a.txt")
    assert "60 days" in notes.stored("a.txt")


@pytest.mark.parametrize("arguments", ["a.txt", "--keep folder", "--watch --confirm-deletions"])
def test_options_that_do_not_go_together_are_wrong_usage(notes, arguments):
    assert run(notes, "sync", *arguments.split()).exit_code == 2


def test_only_the_owner_syncs(notes):
    assert "Only the project's owner" in run(notes, "sync", "--as", "ana").stderr


def test_a_stop_is_a_failure_that_names_the_option_to_go_on_with(notes):
    paths = [f"many/{n}.txt" for n in range(12)]
    notes.add(*paths)
    for path in paths:
        (notes.share / path).unlink()

    stopped = run(notes, "sync", "--json")
    assert stopped.exit_code == 1
    assert json.loads(stopped.stdout)["status"] == "stopped"
    assert "--confirm-deletions" in stopped.stderr
    assert "Sync: 12 pulled." in run(notes, "sync", "--confirm-deletions").stdout

    (notes.share / ".ontofn-sync").unlink()
    assert "--rebind" in run(notes, "sync").stderr
    assert run(notes, "sync", "--rebind").exit_code == 0


def test_a_receipt_says_which_files_reached_the_folder_and_which_wait(notes):
    notes.add("closed.txt", "open.txt")
    notes.save(".~lock.open.txt#", "")
    code = editing(
        """
        for path in ("closed.txt", "open.txt"):
            edits.objects.Note.edit(path).file = client.ontology.media.upload_media(b"new", path)
        """
    )["code"]

    result = run(notes, "exec", "--apply", "-c", code)

    assert result.stdout.endswith("Reached the live folder: 'closed.txt'.\n")
    assert "open.txt waits" in result.stderr
    (notes.share / ".~lock.open.txt#").unlink()
    assert "pushed Note 'open.txt'" in run(notes, "sync").stdout


def test_the_log_shows_a_rename_only_to_those_who_see_both_names(notes):
    notes.add("secret.txt")
    (notes.share / "secret.txt").rename(notes.share / "public.txt")
    [id] = notes.project.sync().actions

    assert run(notes, "log", "--limit", 1).stdout.endswith("Note folder  sync: 1 object renamed\n")
    assert "'secret.txt' was renamed to 'public.txt'." in run(notes, "log", id).stdout
    assert json.loads(run(notes, "log", "--as", "ana", "--json").stdout)[0]["renamed"] == {}
    assert json.loads(run(notes, "log", id, "--as", "ana", "--json").stdout)["renamed"] == {}


def test_watch_prints_each_change_and_ends_on_ctrl_c(notes, tmp_path):
    output = tmp_path / "output"
    arguments = [preloaded_ontofn(), "-C", notes.folder, "sync", "--watch", "--json"]
    with output.open("w") as file, subprocess.Popen(arguments, stdout=file) as process:
        notes.save("watched.txt", "text")
        try:
            line = eventually(lambda: [x for x in output.read_text().split("\n") if "added" in x])
        finally:
            process.send_signal(signal.SIGINT)
    assert json.loads(line[0])["pulled"][0]["path"] == "watched.txt"
    assert process.returncode == 0
