"""`ontofn sync`, and what the other commands say of live folders."""

import json
import shlex
import signal
import subprocess

import pytest

from helpers import command, editing, wait_until
from preloading import preloaded_ontofn
from shared_folder import open_share


@pytest.fixture(scope="module")
def open_once(tmp_path_factory):
    with open_share(tmp_path_factory.mktemp("share")) as share:
        yield share


@pytest.fixture
def share(open_once):
    open_once.reset().start("first.txt")
    return open_once


def run(share, *arguments):
    return command("-C", share.project.folder, *arguments)


def test_a_preview_lists_what_the_sync_then_does(share):
    share.write("new.txt", "new")

    preview = run(share, "sync", "--preview")
    assert share.in_project().get("new.txt") is None
    assert preview.stdout.endswith("Preview of sync: 1 pulled. Nothing was changed.\n")

    synced = run(share, "sync")
    assert synced.exit_code == 0
    assert synced.stdout.startswith("pulled Doc 'new.txt'")
    assert share.in_project().get("new.txt") == "new"
    assert run(share, "sync").stdout == "Sync: everything is in step.\n"


def test_a_conflict_shows_both_sides_and_a_command_that_settles_it(share):
    share.add_conflicts("it's mine.txt", "-dash.txt")

    listed = run(share, "sync")
    assert listed.exit_code == 1
    assert "    folder:  '60 days'\n    project: '45 days'\n" in listed.stdout
    as_json = json.loads(run(share, "sync", "--json").stdout)
    assert as_json["status"] == "conflicts"
    assert as_json["conflicts"][0]["places"][0]["in_folder"] == "60 days"

    offered = [x for x in listed.stdout.splitlines() if "--keep project" in x]
    assert [command(*shlex.split(line)[1:]).exit_code for line in offered] == [0, 0]
    assert "45 days" in (share.root / "it's mine.txt").read_text()
    assert share.project.conflicts() == []


def test_a_conflict_ends_when_its_place_is_made_to_agree(share):
    share.add_conflicts("terms.txt")
    share.write("terms.txt", "A new title\n45 days\n")

    assert run(share, "sync").exit_code == 0
    assert share.in_project()["terms.txt"] == "A new title\n45 days\n"


def test_keep_takes_paths_as_the_shell_completes_them(share, monkeypatch):
    share.add_conflicts("sub/a.txt", "a.txt")
    monkeypatch.chdir(share.root / "sub")

    assert "could mean several files" in run(share, "sync", "--keep", "folder", "a.txt").stderr
    assert "Did you mean 'a.txt'" in run(share, "sync", "--keep", "folder", "a.tx").stderr
    assert run(share, "sync", "--keep", "folder", "./a.txt", "../a.txt").exit_code == 0
    assert "60 days" in share.in_project().get("sub/a.txt")
    assert "60 days" in share.in_project().get("a.txt")


@pytest.mark.parametrize("arguments", ["a.txt", "--keep folder", "--watch --confirm-deletions"])
def test_options_that_do_not_go_together_are_wrong_usage(share, arguments):
    assert run(share, "sync", *arguments.split()).exit_code == 2


def test_only_the_owner_syncs(share):
    assert "Only the project's owner" in run(share, "sync", "--as", "ana").stderr


def test_a_stop_is_a_failure_that_names_the_option_to_go_on_with(share):
    paths = [f"many/{n}.txt" for n in range(12)]
    share.start(*paths)
    for path in paths:
        (share.root / path).unlink()

    stopped = run(share, "sync", "--json")
    assert stopped.exit_code == 1
    assert json.loads(stopped.stdout)["status"] == "stopped"
    assert "--confirm-deletions" in stopped.stderr
    assert "Sync: 12 pulled." in run(share, "sync", "--confirm-deletions").stdout

    (share.root / ".ontofn-sync").unlink()
    assert "--rebind" in run(share, "sync").stderr
    assert run(share, "sync", "--rebind").exit_code == 0


def test_a_receipt_says_which_files_reached_the_folder_and_which_wait(share):
    share.start("closed.txt", "open.txt")
    share.write(".~lock.open.txt#", "")
    code = editing(
        """
        for path in ("closed.txt", "open.txt"):
            edits.objects.Doc.edit(path).file = client.ontology.media.upload_media(b"new", path)
        """
    )["code"]

    result = run(share, "exec", "--apply", "-c", code)

    assert result.stdout.endswith("Reached the live folder: 'closed.txt'.\n")
    assert "open.txt waits" in result.stderr
    (share.root / ".~lock.open.txt#").unlink()
    assert "pushed Doc 'open.txt'" in run(share, "sync").stdout


def test_the_log_shows_a_rename_only_to_those_who_see_both_names(share):
    share.write("secret.txt", "secret")
    share.sync()
    share.rename("secret.txt", "public.txt")
    share.rename("first.txt", "second.txt")
    [id] = share.sync().actions
    share.hide("public.txt")

    shown = run(share, "log", id).stdout
    assert "rename Doc 'public.txt'\n  path: 'secret.txt' -> 'public.txt'\n" in shown
    assert "delete" not in shown
    assert "create" not in shown
    assert "'secret.txt' renamed to 'public.txt'" in run(share, "log").stdout
    assert "secret" not in run(share, "log", "--as", "ana", "--limit", "1").stdout
    visible = {"first.txt": "second.txt"}
    assert share.project.as_user("ana").history()[0].renamed == visible
    assert share.project.as_user("ana").entry(id).renamed == visible


def test_watch_prints_each_change_and_ends_on_ctrl_c(share, tmp_path):
    output = tmp_path / "output"
    arguments = [preloaded_ontofn(), "-C", share.project.folder, "sync", "--watch", "--json"]
    with output.open("w") as file, subprocess.Popen(arguments, stdout=file) as process:
        share.write("watched.txt", "text")
        try:
            line = wait_until(lambda: [x for x in output.read_text().split("\n") if "added" in x])
        finally:
            process.send_signal(signal.SIGINT)
    assert json.loads(line[0])["pulled"][0]["path"] == "watched.txt"
    assert process.returncode == 0
