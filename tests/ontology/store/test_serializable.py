"""No update is lost, no rule is side-stepped by timing, and no failure leaves half an action."""

import random
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from functions.actions.operations import CallAction
from functions.actions.submission import SubmitOptions
from helpers import apply, plain_sql, preview, python
from ontology import OntologyError
from ontology.errors import Conflict
from preloading import preloaded_python


def balances(bank):
    return dict(plain_sql(bank, "SELECT id, balance FROM account WHERE id != 'vault'"))


def count(bank, table):
    return plain_sql(bank, f"SELECT count(*) FROM {table}")[0][0]


def transfers(seed, how_many):
    pick = random.Random(seed)
    return [
        dict(zip(("source", "target"), pick.sample("abc", 2), strict=True)) for _ in range(how_many)
    ]


def after(made):
    return {k: 100 + sum((t["target"] == k) - (t["source"] == k) for t in made) for k in "abc"}


def outcomes(*calls):
    with ThreadPoolExecutor(len(calls)) as threads:
        futures = [threads.submit(call) for call in calls]
    return [each.exception() or each.result() for each in futures]


def test_transfers_from_8_threads_all_succeed_and_every_read_sees_the_total(bank):
    def work(seed):
        for each in transfers(seed, 6):
            assert bank.apply("transfer", each).status == "applied"
            assert bank.call("total") == 300

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(work, range(8)))
    assert balances(bank) == after([t for seed in range(8) for t in transfers(seed, 6)])
    assert count(bank, "ontofn_actions") == 48
    assert count(bank, "ontofn_turns") == 0


def test_transfers_from_4_processes_all_succeed(bank):
    script = """if True:
        import ast, sys
        from functions import Project
        with Project.open(sys.argv[1]) as project:
            print(project.call("total"), flush=True)
            for each in ast.literal_eval(input()):
                project.apply("transfer", each)
                assert project.call("total") == 300
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    hosts = [subprocess.Popen([*preloaded_python(script), bank.folder], **pipes) for _ in range(4)]
    assert [host.stdout.readline() for host in hosts] == ["300\n"] * 4
    for seed, host in enumerate(hosts):
        print(transfers(seed, 10), file=host.stdin, flush=True)
    for host in hosts:
        host.communicate(timeout=200)
    assert [host.returncode for host in hosts] == [0] * 4
    assert balances(bank) == after([t for seed in range(4) for t in transfers(seed, 10)])


@pytest.mark.parametrize("by", ["sum", "scan", "get"])
def test_two_withdrawals_that_are_each_allowed_alone(bank, by):
    def withdrawal(key):
        return lambda: bank.apply("withdraw", {"key": key, "amount": 200, "by": by, "pause": 0.2})

    results = outcomes(withdrawal("a"), withdrawal("b"))
    assert ["Not enough money" in str(each) for each in results].count(True) == 1
    assert sum(balances(bank).values()) == 100


def test_two_such_withdrawals_as_proposals(bank):
    calls = ([{"key": key, "amount": 200}] for key in "ab")
    ids = [
        bank.as_user("tia").submit(CallAction("withdraw", c), SubmitOptions(propose=True)).id
        for c in calls
    ]
    results = outcomes(*(lambda id=id: bank.approve(id) for id in ids))
    [stale] = (each for each in results if isinstance(each, OntologyError))
    assert "a query of Account" in str(stale)
    assert sum(balances(bank).values()) == 100


@pytest.mark.parametrize(
    "write",
    [
        "UPDATE account SET balance = 0 WHERE id = 'b'",
        "INSERT INTO account (id, balance) VALUES ('d', -200)",
    ],
)
def test_another_programs_write_is_seen(bank, write):
    plan = bank.preview("withdraw", {"key": "a", "amount": 250, "by": "scan"})
    plain_sql(bank, write)
    with pytest.raises(Conflict, match="What its code read has changed"):
        bank.commit(plan)


def test_a_write_that_slips_in_during_a_postgresql_commit_is_seen(bank):
    if bank.store.database.url.get_backend_name() == "sqlite":
        pytest.skip("SQLite lets nobody else write during a commit")
    plan = bank.preview("withdraw", {"key": "a", "amount": 250})

    def slip_in(_connection, _cursor, statement, *_):
        if statement.startswith("UPDATE account SET balance = %s"):
            plain_sql(bank, "UPDATE account SET balance = 0 WHERE id = 'b'")

    engine = bank.store.database.dialect.engine
    sa.event.listen(engine, "before_cursor_execute", slip_in)
    try:
        with pytest.raises(Conflict):
            bank.commit(plan)
    finally:
        sa.event.remove(engine, "before_cursor_execute", slip_in)
    assert balances(bank)["a"] == 100


def test_unrelated_changes_are_no_conflict_but_an_assignment_that_was_moot_is(bank):
    plan = bank.preview("transfer", {"source": "a", "target": "b"})
    moot = preview(bank, "c = edits.objects.Account.edit('c'); c.balance = 100; c.note = 'x'")
    plain_sql(bank, "UPDATE account SET balance = 1 WHERE id = 'c'")
    assert bank.commit(plan).status == "applied"
    with pytest.raises(Conflict):
        bank.commit(moot)


def test_a_slow_action_on_a_hot_object_gets_its_turn(bank):
    done, made = threading.Event(), []

    def hammer():
        while not done.is_set():
            made.append(bank.apply("transfer", {"source": "a", "target": "b"}))

    with ThreadPoolExecutor(2) as threads:
        hammers = [threads.submit(hammer) for _ in range(2)]
        try:
            bank.apply("transfer", {"source": "a", "target": "c", "pause": 0.4})
        finally:
            done.set()
    assert [each.exception() for each in hammers] == [None, None]
    assert balances(bank) == {"a": 99 - len(made), "b": 100 + len(made), "c": 101}


def test_the_turn_of_a_dead_writer_expires(bank):
    expires = time.time() + 1
    plain_sql(
        bank, f"""INSERT INTO ontofn_turns (claims, expires) VALUES ('["Account"]', {expires})"""
    )
    bank.apply("transfer", {"source": "a", "target": "b"})
    assert time.time() > expires


def test_a_key_applies_once_even_from_concurrent_calls(bank):
    given, tia = {"source": "a", "target": "b", "pause": 0.1}, bank.as_user("tia")
    first, *others = outcomes(*[lambda: bank.apply("transfer", given, idempotency_key="k")] * 4)
    assert others == [first] * 3
    assert first.status == "applied"
    assert first.output == "moved\n"
    assert balances(bank)["a"] == 99
    with pytest.raises(OntologyError, match="other parameters"):
        bank.apply("transfer", given | {"target": "c"}, idempotency_key="k")
    assert tia.apply("transfer", given, idempotency_key="k").id != first.id


def test_a_key_remembers_a_proposal_and_an_unchanged_result(bank):
    tia, nothing = bank.as_user("tia"), {"key": "a", "amount": 0}
    proposed = tia.apply("lend", {"account": "a"}, idempotency_key="k")
    assert tia.apply("lend", {"account": "a"}, idempotency_key="k").id == proposed.id
    assert tia.apply("withdraw", nothing, idempotency_key="n").status == "unchanged"
    plain_sql(bank, "UPDATE account SET balance = -1")
    assert tia.apply("withdraw", nothing, idempotency_key="n").status == "unchanged"


def test_a_cancelled_call_applies_nothing(bank):
    with pytest.raises(OntologyError, match="cancelled"):
        bank.submit(
            CallAction("transfer", [{"source": "a", "target": "b"}]),
            SubmitOptions("k", is_cancelled=lambda: True),
        )
    assert balances(bank)["a"] == 100
    assert count(bank, "ontofn_keys") == 0


KILLED_AT_EACH_STATEMENT = """
    import itertools, os, signal
    import sqlalchemy as sa
    from functions import Project
    from ontology.transfer.edit_source import BuiltEdits
    from functions.actions.operations import Seed
    from ontology_sdk import FoundryClient

    def build(snapshot):
        ontology = FoundryClient.on(snapshot).ontology
        edits = ontology.edits()
        for key in "ab":
            edits.objects.Account.edit(key).balance += 1
        edits.objects.Account.edit("c").statement = ontology.media.upload_media(b"new", "a.txt")
        return BuiltEdits(edits.get_edits())

    def state():
        with Project.open() as project, project.store.database.reading() as connection:
            tables = "account", "ontofn_actions", "ontofn_changes", "ontofn_blobs"
            queries = "sum(balance) FROM account", *(f"count(*) FROM {each}" for each in tables)
            return tuple(connection.exec_driver_sql(f"SELECT {each}").scalar() for each in queries)

    for fatal in itertools.count():
        assert state() == (300, 4, 0, 0, 0)
        if (child := os.fork()) == 0:
            project, steps = Project.open(), itertools.count()
            plan = project.preview_operation(Seed(build, "import"))
            for event in ("after_cursor_execute", "commit"):
                die = lambda *_: next(steps) == fatal and os.kill(os.getpid(), signal.SIGKILL)
                sa.event.listen(sa.Engine, event, die)
            project.commit(plan)
            os._exit(0)
        if os.waitpid(child, 0)[1] == 0:
            break
    assert state() == (302, 4, 1, 3, 1)
    print(fatal)
"""


def test_a_host_that_is_killed_mid_commit_leaves_all_or_nothing(bank):
    done = python(KILLED_AT_EACH_STATEMENT, cwd=bank.folder)
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) > 8


def test_a_full_disk_leaves_nothing_and_the_next_action_works(bank):
    """SQLite's file really cannot grow. PostgreSQL is made to give its error for that."""
    engine = bank.store.database.dialect.engine
    code = """
        edits.objects.Account.edit('a').balance = 0
        file = client.ontology.media.upload_media(bytes(2**22), 'a')
        edits.objects.Account.edit('b').statement = file
    """
    full = "BEGIN RAISE 'could not extend file: disk full' USING ERRCODE = 'disk_full'; END"

    def fill_up(connection, _cursor, statement, *_):
        if statement.startswith("INSERT") and "ontofn_blobs" in statement:
            is_sqlite = engine.name == "sqlite"
            connection.exec_driver_sql(
                "PRAGMA max_page_count = 1" if is_sqlite else f"DO $${full}$$"
            )

    sa.event.listen(engine, "before_cursor_execute", fill_up)
    try:
        with pytest.raises(OntologyError, match="full"):
            apply(bank, code)
    finally:
        sa.event.remove(engine, "before_cursor_execute", fill_up)
        engine.dispose()
    assert balances(bank)["a"] == 100
    assert count(bank, "ontofn_actions") == 0
    assert count(bank, "ontofn_blobs") == 0
    assert apply(bank, code).status == "applied"
