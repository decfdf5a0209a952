"""`ontofn prune` and `ontofn backup`."""

import json
import sqlite3
import subprocess

from helpers import apply, command

UPLOAD = (
    "edits.objects.Account.edit('a').statement = client.ontology.media.upload_media({!r}, 's.txt')"
)


def run(project, *arguments):
    return command("-C", project.folder, *arguments)


def test_prune_keeps_what_objects_proposals_and_newer_history_need(bank):
    for content in (b"dropped", b"in history"):
        apply(bank, UPLOAD.format(content))
    waiting = bank.as_user("tia").apply("lend", {"account": "b"})
    kept = apply(bank, UPLOAD.format(b"current"))
    cutoff = bank.log.entry(kept.id).at.isoformat()
    assert "Would drop 2 actions" in run(bank, "prune", "--before", cutoff, "--preview").stdout
    assert (
        "Only the project's owner" in run(bank, "--as", "max", "prune", "--before", cutoff).stderr
    )
    pruned = json.loads(run(bank, "prune", "--before", cutoff, "--json").stdout)
    assert pruned["actions"] == 2
    assert pruned["files"] == 1
    bank.undo(kept.id)
    bank.as_user("max").approve(waiting.id)
    objects = bank.client.ontology.objects
    assert objects.Account.get("a").statement.get_media_content().read() == b"in history"
    assert len(objects.Loan.take(1)[0].file.get_media_content().read()) == 9


def test_a_backup_holds_only_what_was_committed(bank, tmp_path):
    apply(bank, UPLOAD.format(b"kept"))
    with bank.store.database.writing() as writer:
        writer.exec_driver_sql("UPDATE account SET balance = 4242")
        assert run(bank, "backup", tmp_path / "copy").exit_code == 0
    if bank.store.database.url.get_backend_name() == "sqlite":
        dump = "\n".join(sqlite3.connect(tmp_path / "copy").iterdump())
    else:
        dump = subprocess.check_output(["pg_restore", "-f", "-", tmp_path / "copy"], text=True)
    assert b"kept".hex() in dump.lower()
    assert "vault" in dump
    assert "\t4242\t" not in dump
    assert ",4242," not in dump
    assert "already exists" in run(bank, "backup", tmp_path / "copy").stderr
