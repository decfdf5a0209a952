"""Every operation gets keys, reruns, approval and cancellation in the same way."""

import pytest

from functions.actions.operations import CallAction, Undo, Upload
from functions.actions.submission import SubmitOptions
from helpers import command, plain_sql
from ontology import Cancelled, Conflict, Refused


def hours(project):
    return [each for (each,) in plain_sql(project, "SELECT hours FROM task ORDER BY id")]


@pytest.fixture
def table(tmp_path):
    (tmp_path / "tasks.csv").write_text("id,hours\n1,7\n")
    return tmp_path / "tasks.csv"


@pytest.fixture(params=["call", "undo", "import", "upload"])
def operation(request, tasks, table):
    match request.param:
        case "call":
            return CallAction("add_hour", [{"task": 1}])
        case "undo":
            return Undo(tasks.apply("add_hour", {"task": 1}).id)
        case "import":
            return tasks.import_operation("Task", table, {})
        case "upload":
            return Upload("Task", 1, "file", "notes.txt", b"notes")


def test_a_preview_shows_what_a_submit_then_applies(tasks, operation):
    before = tasks.history()
    plan = tasks.preview_operation(operation)
    assert tasks.history() == before
    assert len(plan.changes) == 1
    assert tasks.submit(operation).changes == plan.changes


def test_a_repeat_with_a_key_gives_the_first_receipt(tasks, operation):
    first = tasks.submit(operation, SubmitOptions("k"))
    assert first.status == "applied"
    assert tasks.submit(operation, SubmitOptions("k")).id == first.id
    assert tasks.history()[0].id == first.id


def test_a_cancelled_operation_changes_nothing(tasks, operation):
    before = tasks.history()
    with pytest.raises(Cancelled):
        tasks.submit(operation, SubmitOptions(is_cancelled=lambda: True))
    assert tasks.history() == before


def test_any_operation_can_be_proposed(tasks, operation):
    receipt = tasks.as_user("lou").submit(operation, SubmitOptions(propose=True))
    assert receipt.status == "proposed"
    assert tasks.approve(receipt.id).status == "applied"


def test_the_owner_cannot_propose_what_nobody_may_approve(tasks, operation):
    with pytest.raises(Refused, match="Nobody could approve"):
        tasks.submit(operation, SubmitOptions(propose=True))
    assert tasks.proposals() == []


def test_a_proposal_that_nobody_may_approve_is_refused_whichever_way_it_comes(tasks, every_task):
    with pytest.raises(Refused, match="Nobody could approve"):
        tasks.tools(propose=True)
    with pytest.raises(Refused, match="Nobody could approve"):
        tasks.apply("drop", {"task": 1})
    with pytest.raises(Refused, match="Nobody could approve"):
        tasks.commit(tasks.preview("drop", {"task": 1}))
    with pytest.raises(Refused, match="Nobody could approve"):
        tasks.apply_each("drop", "task", every_task)
    refused = command("-C", tasks.folder, "--as", "owner", "mcp", "--propose", "--print-config")
    assert "Nobody could approve" in refused.stderr
    assert tasks.proposals() == []


def test_the_owner_may_propose_what_a_user_can_approve(tasks):
    receipt = tasks.apply("close", {"task": 1})
    assert tasks.as_user("lou").approve(receipt.id).status == "applied"


def test_an_import_runs_again_after_a_conflict(tasks, table):
    interferences = ["UPDATE task SET hours = 55 WHERE id = 1"]

    def interfere(items, _total, _caption):
        yield from items
        while interferences:
            plain_sql(tasks, interferences.pop())

    receipt = tasks.submit(tasks.import_operation("Task", table, {}, interfere))
    assert receipt.changes[0].before == {"hours": 55}
    assert hours(tasks)[1] == 7


def test_a_plan_that_is_committed_is_not_made_again(tasks, table):
    plan = tasks.preview_import("Task", table)
    plain_sql(tasks, "UPDATE task SET hours = 55 WHERE id = 1")
    with pytest.raises(Conflict):
        tasks.commit(plan)


def test_an_imports_key_is_refused_for_other_content(tasks, table):
    first = command("-C", tasks.folder, "import", "Task", table, "--key", "k")
    assert first.exit_code == 0
    table.write_text("id,hours\n1,8\n")
    with pytest.raises(Refused, match="other parameters"):
        tasks.import_from("Task", table, idempotency_key="k")
    assert hours(tasks)[1] == 7


@pytest.mark.parametrize("source", ["tasks.csv", "~$tasks.csv"])
def test_an_imports_key_covers_the_files_that_its_table_names(tasks, tmp_path, monkeypatch, source):
    monkeypatch.chdir(tmp_path)
    (tmp_path / source).write_text("id,file\n1,notes.txt\n")
    (tmp_path / "notes.txt").write_text("one")
    first = tasks.import_from("Task", source, idempotency_key="k")
    (tmp_path / "unrelated.txt").write_text("two")
    assert tasks.import_from("Task", source, idempotency_key="k").id == first.id
    (tmp_path / "notes.txt").write_text("two")
    with pytest.raises(Refused, match="other parameters"):
        tasks.import_from("Task", source, idempotency_key="k")


def test_a_key_recognises_a_set_that_the_first_call_emptied(tasks, every_task, task_property):
    still_open = every_task.where(task_property.is_done == False)  # noqa: E712
    first = tasks.apply("finish_all", {"tasks": still_open}, idempotency_key="k")
    assert still_open.count().compute() == 0
    assert tasks.apply("finish_all", {"tasks": still_open}, idempotency_key="k") == first


def test_a_key_recognises_a_set_by_its_members_too(tasks, every_task, task_property):
    def finish_below(limit):
        chosen = every_task.where(task_property.id < limit)
        return tasks.apply("finish_all", {"tasks": chosen}, idempotency_key="k")

    first = finish_below(30)
    assert finish_below(31).id == first.id
    with pytest.raises(Refused, match="other parameters"):
        finish_below(5)


def test_the_undo_of_a_batch_shows_progress_and_stops_when_cancelled(tasks, every_task):
    original = hours(tasks)
    batch = tasks.apply_each("add_hour", "task", every_task)

    def has_undone_five():
        return len(tasks.history(action="undo")) >= 5

    seen = []
    options = SubmitOptions(is_cancelled=has_undone_five, progress=lambda *at: seen.append(at))
    with pytest.raises(Cancelled, match="25 of its 30 objects not reached"):
        tasks.submit(Undo(batch.id), options)
    assert seen == [(done, 30) for done in range(6)]
    assert sum(hours(tasks)) == sum(original) + 25

    resumed = command("-C", tasks.folder, "undo", batch.id)
    assert "undo: 30 of 30" in resumed.stderr
    assert "of which 5 were done" in resumed.stderr
    assert hours(tasks) == original


def test_the_undo_of_a_batch_takes_a_key(tasks, every_task, task_property):
    batch = tasks.apply_each("add_hour", "task", every_task.where(task_property.id < 3))
    first = tasks.undo(batch.id, idempotency_key="k")
    again = tasks.undo(batch.id, idempotency_key="k")
    assert again.id == first.id
    assert again.counts == {"applied": 3}


def test_no_worker_serves_two_batches(tasks, every_task, task_property):
    def workers_of_a_batch():
        few = every_task.where(task_property.id < 4)
        batch = tasks.apply_each("add_hour", "task", few, workers=1)
        return set(tasks.entry(batch.id).output.split())

    first, second = workers_of_a_batch(), workers_of_a_batch()
    assert len(first) == 1
    assert first.isdisjoint(second)
