"""Notifications, as a receiver on loopback gets them."""

import base64
import json
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import SimpleQueue

import pytest
from standardwebhooks import Webhook

from functions import Project
from functions.notifications import sender, senders
from helpers import SHOP_STAFF, command, copy_project, editing, plain_sql, store_edits, wait_until
from ontology import ProjectError
from ontology.store.db.database import Database
from ontology.store.records.batches import Batch
from ontology.store.records.notifications import Notifier
from shared_folder import TEXT, killed_at, open_share

SECRET = "whsec_" + base64.b64encode(bytes(range(32))).decode()
CONSOLE = "https://console.test"


class Receiver(ThreadingHTTPServer):
    """Answers with each of `statuses` and then with 200, whenever it `is_answering`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/secret-path"
        self.requests, self.statuses = SimpleQueue(), []
        self.is_answering = threading.Event()
        self.is_answering.set()

    def next(self):
        """Return the next notification, as the reference library verifies and parses it."""
        headers, body = self.requests.get(timeout=60)
        self.last_id = headers["webhook-id"]
        return Webhook(SECRET).verify(body, headers)

    def table(self, more=""):
        return f'[[notify]]\nurl = "{self.url}"\nsecret_env = "HOOK_SECRET"\n{more}\n'


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        status = self.server.statuses.pop(0) if self.server.statuses else 200
        self.server.requests.put((dict(self.headers), body))
        self.server.is_answering.wait(60)
        self.send_response(status)
        self.send_header("location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def receiving():
    with Receiver() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.is_answering.set()
        server.shutdown()


@pytest.fixture
def receiver(monkeypatch):
    monkeypatch.setenv("HOOK_SECRET", SECRET)
    monkeypatch.setattr(sender, "_RETRY_SECONDS", [0.01])
    with receiving() as server:
        yield server


def stock(project, *keys):
    def record(_client, edits):
        for key in keys:
            edits.objects.Contract.create(key, region="Atlantis", margin=1)

    return store_edits(project, record)


def queued(project):
    return plain_sql(project, "SELECT count(*) FROM ontofn_notifications")[0][0]


def move_all(client, edits):
    for contract in client.ontology.objects.Contract:
        edits.objects.Contract.edit(contract).region = f"New {contract.region}"


def test_proposals_decisions_and_batches_are_each_reported_once(receiver, new_database, tmp_path):
    table = receiver.table(f'console_url = "{CONSOLE}/"')
    folder = copy_project("shop", tmp_path, f'database = "{new_database()}"\n{SHOP_STAFF}{table}')
    with Project.open(folder) as project:
        lee, approver = project.as_user("lee"), project.as_user("max")
        stocked = stock(project, "zq-1", "zq-2", "zq-3", "zq-4")
        assert receiver.next()["data"]["url"] == f"{CONSOLE}/history/{stocked.id}"

        code = editing("edits.objects.Contract.edit('zq-1').region = 'Lemuria'")
        lee.preview("execute_code_with_edits", code)
        proposal = lee.apply("execute_code_with_edits", code, summary="Move zq-1 to Lemuria")
        message = receiver.next()
        assert message["type"] == "proposed"
        assert message["text"] == (
            "A proposal by lee waits for approval. Contract: 1 object edited. "
            f"{CONSOLE}/proposals/{proposal.id}"
        )
        approver.reject(proposal.id, "Not zq-1, and not Lemuria")
        rejection = receiver.next()
        assert rejection["text"].startswith("A proposal by lee was rejected by max.")
        assert not any(x in json.dumps([message, rejection]) for x in ("zq-1", "Lemuria", "Atlan"))

        batch = lee.apply_each("drop", "contract", lee.client.ontology.objects.Contract)
        data = receiver.next()["data"]
        assert data["id"] == batch.id
        assert data["counts"] == {"delete": 4}
        store_edits(project, move_all)
        assert receiver.next()["type"] == "applied"
        batch = approver.refresh(batch.id)
        message = receiver.next()
        assert message["type"] == "proposed"
        assert message["data"]["id"] == batch.id
        assert message["data"]["counts"] == {"delete": 4}
        approver.approve(batch.id, leave_out=[("Contract", "zq-1"), ("Contract", "zq-2")])
        assert receiver.next()["text"] == (
            "A proposal by lee was approved in part by max. Contract: 2 objects deleted. "
            f"2 changes left out. {CONSOLE}/proposals/{batch.id}"
        )

        code = editing("for x in objects.Contract: edits.objects.Contract.edit(x).region = 'Ys'")
        proposal = lee.apply("execute_code_with_edits", code)
        assert receiver.next()["type"] == "proposed"
        approver.approve(proposal.id, leave_out=[("Contract", "zq-1")])
        data = receiver.next()["data"]
        assert data["counts"] == {"edit": 1}
        assert data["left_out"] == 1

        with killed_at(Batch, "close", after=False):
            lee.apply_each("drop", "contract", lee.client.ontology.objects.Contract, workers=1)
        plain_sql(project, "UPDATE ontofn_notifications SET due = due - 300")
        project.store.notifier.end_abandoned_groups()
        assert plain_sql(project, 'SELECT count("group") FROM ontofn_notifications') == [(2,)]
        batch = lee.apply_each("drop", "contract", lee.client.ontology.objects.Contract)
        assert receiver.next()["data"]["counts"] == {"delete": 2}
        store_edits(project, move_all)
        assert receiver.next()["type"] == "applied"
        assert approver.approve(batch.id, leave_out=[("Contract", "zq-1")]).status == "incomplete"
        wait_until(lambda: not queued(project))
    assert receiver.requests.empty()


def test_a_commit_that_fails_reports_nothing(receiver, tmp_path):
    with Project.open(copy_project("shop", tmp_path, receiver.table())) as project:
        with killed_at(Database, "commit", after=False):
            stock(project, "lost")
        kept = stock(project, "kept")
    assert receiver.next()["text"].endswith(f"See `ontofn log {kept.id}`.")
    assert receiver.requests.empty()


def test_a_failure_is_retried_under_the_same_id_unless_the_receiver_is_gone(receiver, tmp_path):
    receiver.statuses = [500, 307, 200, 410]
    with Project.open(copy_project("shop", tmp_path, receiver.table())) as project:
        stock(project, "c-1")
        attempts = [(receiver.next(), receiver.last_id) for _ in range(3)]
        assert attempts == [attempts[0]] * 3
        stock(project, "c-2")
        receiver.next()
        wait_until(lambda: not queued(project))
    assert receiver.requests.empty()


def test_a_receiver_that_hangs_holds_up_neither_actions_nor_other_receivers(receiver, tmp_path):
    with receiving() as hanging:
        hanging.is_answering.clear()
        ignored = receiver.table('on = ["rejected"]').replace("secret-path", "other")
        settings = hanging.table() + receiver.table('on = ["applied"]') + ignored
        with Project.open(copy_project("shop", tmp_path, settings)) as project:
            ids = [stock(project, key).id for key in ("c-1", "c-2")]
            assert [receiver.next()["data"]["id"] for _ in ids] == ids
            assert hanging.next()["data"]["id"] == ids[0]
            assert hanging.requests.empty()
            hanging.is_answering.set()
            assert hanging.next()["data"]["id"] == ids[1]
    assert receiver.requests.empty()


def test_what_is_unanswered_when_a_process_ends_is_soon_sent_again(receiver, tmp_path, monkeypatch):
    monkeypatch.setattr(senders, "_CLOSING_SECONDS", 0)
    folder = copy_project("shop", tmp_path, receiver.table())
    receiver.is_answering.clear()
    with Project.open(folder) as project:
        stock(project, "c-1")
        first = receiver.next()
        assert project.runtime.senders.all[0].problem() is None
    assert plain_sql(project, "SELECT failure FROM ontofn_notifications") == [(sender.NO_ANSWER,)]
    receiver.is_answering.set()
    with Project.open(folder):
        assert receiver.next() == first


def test_a_fault_in_the_environment_is_a_failure_like_any_other(receiver, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    with Project.open(copy_project("shop", tmp_path, receiver.table())) as project:
        id = stock(project, "c-1").id
        assert "could not be reached" in wait_until(project.runtime.senders.all[0].problem)
        monkeypatch.delenv("SSL_CERT_FILE")
        assert receiver.next()["data"]["id"] == id


@pytest.mark.parametrize(("secret", "cause"), [("", "is not set"), ("pass phrase", "base64")])
def test_without_its_secret_a_notification_waits_for_a_process_that_has_it(
    receiver, tmp_path, monkeypatch, caplog, secret, cause
):
    monkeypatch.setenv("HOOK_SECRET", secret)
    monkeypatch.setenv("HOOK_URL", receiver.url)
    settings = '[[notify]]\nurl_env = "HOOK_URL"\nsecret_env = "HOOK_SECRET"'
    folder = copy_project("shop", tmp_path, settings)
    with Project.open(folder) as project:
        id = stock(project, "c-1").id
    assert receiver.requests.empty()
    assert cause in caplog.text
    monkeypatch.setenv("HOOK_SECRET", SECRET)
    assert command("-C", folder, "log").exit_code == 0
    assert receiver.next()["data"]["id"] == id


def test_an_unreachable_receiver_is_named_without_its_address(tmp_path, caplog):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings = f'[[notify]]\nurl = "http://127.0.0.1:{closed.getsockname()[1]}/secret-path"'
        with Project.open(copy_project("shop", tmp_path, settings)) as project:
            stock(project, "c-1")
            wait_until(lambda: "It will be tried again" in caplog.text)
            problem = project.runtime.senders.all[0].problem()
            stored = plain_sql(project, "SELECT * FROM ontofn_notifications")
    assert "could not be reached" in problem
    assert "secret-path" not in f"{caplog.text} {problem} {stored}"


def test_a_sync_reports_its_files_together_and_a_conflict_once(receiver, tmp_path):
    with open_share(tmp_path, settings=receiver.table(f'console_url = "{CONSOLE}"')) as share:
        for name in ("a.txt", "b.txt"):
            (tmp_path / "share" / name).write_text(TEXT)
        share.project.sync()
        assert receiver.next()["data"]["counts"] == {"create": 2}

        (tmp_path / "share/a.txt").write_text(TEXT + "signed\n")
        share.project.apply("stamp", {"doc": "a.txt"})
        assert receiver.next()["data"]["action"] == "stamp"
        assert receiver.next()["text"] == (
            f"The live folder of Doc has 1 new conflict. {CONSOLE}/conflicts"
        )
        (tmp_path / "share/a.txt").write_text(TEXT + "signed twice\n")
        assert share.project.sync().conflicts
    assert receiver.requests.empty()


def test_what_a_killed_sync_has_done_is_reported_later(receiver, tmp_path):
    with open_share(tmp_path, settings=receiver.table()) as share:
        (tmp_path / "share/a.txt").write_text(TEXT)
        with killed_at(Notifier, "end_group", after=False):
            share.project.sync()
        assert receiver.requests.empty()
        plain_sql(share.project, "UPDATE ontofn_notifications SET due = due - 300")
    assert receiver.next()["text"].startswith("A live folder was synced. Doc: 1 object created")


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ('[notify]\nurl = "https://a.test"', r"Write \[\[notify\]\]"),
        ("[[notify]]", "either `url`, or `url_env`"),
        ('[[notify]]\nurl = "a.test/hook"', "must start with https://"),
        ('[[notify]]\nurl_env = "https://a.test/hook"', "name of an environment variable"),
        ('[[notify]]\nurl_env = "A"\non = ["approved"]', "'approved'.*'applied'"),
        ('[[notify]]\nurl_env = "A"\nsecret = "x"', "Did you mean 'secret_env'"),
    ],
)
def test_a_mistake_in_the_settings_is_explained(tmp_path, settings, advice):
    with pytest.raises(ProjectError, match=advice) as refusal:
        Project.open(copy_project("shop", tmp_path, settings))
    assert "/hook" not in str(refusal.value)
