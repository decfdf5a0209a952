"""History, proposals, import and export, as a program uses them."""

import pytest

from helpers import apply
from ontology import (
    BadInput,
    CannotUndo,
    Entry,
    InvalidValue,
    NotPermitted,
    Refused,
    UnknownName,
)


def ids(entries):
    return [each.id for each in entries]


def attach(project, content):
    upload = f"client.ontology.media.upload_media({content!r}, 'notes.txt')"
    return apply(project, f"edits.objects.Task.edit(1).file = {upload}")


def test_history_is_filtered_and_paged(tasks):
    first = tasks.apply("add_hour", {"task": 1})
    second = tasks.as_user("wen").apply("add_hour", {"task": 2})
    third = tasks.undo(first.id)
    assert ids(tasks.history()) == ids([third, second, first])
    assert ids(tasks.history(limit=1, before=third.id)) == [second.id]
    assert ids(tasks.history(user="wen")) == [second.id]
    assert ids(tasks.history(user="owner", action="add_hour")) == [first.id]
    assert ids(tasks.history(type="Task", key=1)) == ids([third, first])
    assert ids(tasks.history(type=tasks.type_schema("Task").cls, key="2")) == [second.id]
    assert tasks.history()[0].counts == {"edit": 1}


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"key": 1}, InvalidValue, "needs the type"),
        ({"type": "Tsk"}, UnknownName, "Did you mean 'Task'"),
        ({"limit": 0}, InvalidValue, "at least 1"),
    ],
)
def test_a_mistake_in_a_filter_is_named(tasks, arguments, error, words):
    with pytest.raises(error, match=words):
        tasks.history(**arguments)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda project: project.undo(object(), idempotency_key="k"), "such as receipt.id"),
        (lambda project: project.entry(None), "such as receipt.id"),
        (lambda project: project.history(action=print), "`action` is a name"),
        (lambda project: project.history(user=["wen"]), "`user` is a name"),
        (
            lambda project: project.history(type=project.client.ontology.objects.Task),
            "name or class",
        ),
        (lambda project: project.import_from("Task", b"id"), "Give the path"),
        (lambda project: project.import_from("Task", "a\0.csv"), "Give the path"),
        (lambda project: project.export_to("Task", None), "Give the path"),
        (lambda project: project.export_to("Task", "x" * 300 + ".csv"), "name too long"),
        (lambda project: project.apply("add_hour", [1], idempotency_key="k"), "as a dict"),
        (lambda project: project.apply("add_hour", [1]), "as a dict"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(tasks, mistake, words):
    with pytest.raises(InvalidValue, match=words):
        mistake(tasks)


def test_an_entry_is_bound_by_the_users_grants(tasks):
    hidden = tasks.apply("add_hour", {"task": 20})
    assert tasks.as_user("wen").history() == []
    with pytest.raises(UnknownName):
        tasks.as_user("wen").entry(hidden.id)
    assert tasks.entry(hidden.id).changes[0].after == {"hours": 121}


def test_the_files_of_an_entry_can_be_read_after_they_are_replaced(tasks):
    attach(tasks, b"one")
    second = attach(tasks, b"two")
    attach(tasks, b"three")
    [change] = tasks.as_user("wen").entry(second.id).changes
    assert change.before["file"].get_media_content().read() == b"one"
    assert change.after["file"].get_media_content().read() == b"two"


def test_proposals_are_listed_read_and_decided(tasks):
    wen, lou = tasks.as_user("wen"), tasks.as_user("lou")
    first, second = wen.apply("close", {"task": 1}), wen.apply("close", {"task": 2})
    assert ids(lou.proposals()) == ids([first, second])
    assert isinstance(lou.entry(first.id), Entry)
    assert lou.entry(first.id).parameters == {"task": 1}
    with pytest.raises(NotPermitted):
        wen.approve(first.id)
    lou.approve(first.id)
    lou.reject(second.id, "Not yet.")
    assert lou.proposals() == []
    assert [each.status for each in lou.proposals(include_decided=True)] == ["applied", "rejected"]


def test_an_undo_is_previewed_or_refused_by_a_public_name(tasks):
    first = tasks.apply("add_hour", {"task": 1})
    assert tasks.preview_undo(first.id).changes[0].after == {"hours": 101}
    tasks.apply("add_hour", {"task": 1})
    with pytest.raises(CannotUndo):
        tasks.undo(first.id)


def test_an_import_takes_the_commands_options(tasks, every_task, tmp_path):
    path = tmp_path / "tasks.txt.csv"
    path.write_text("id\thours\tcolour\n1\t1.000\tred\n")
    options = {"separator": "tab", "decimal": ",", "skip": ["colour"]}
    assert tasks.preview_import("Task", path, **options).changes[0].after == {"hours": 1000}
    assert every_task.get(1).hours == 101
    assert tasks.import_from("Task", str(path), **options).status == "applied"
    assert every_task.get(1).hours == 1000


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"seperator": ";"}, "Did you mean 'separator'"),
        ({"separator": ";;"}, "one character"),
        ({"encoding": "klingon"}, "not an encoding"),
        ({"date_order": "ydm"}, "'dmy' or 'mdy' or 'ymd'"),
        ({"skip": "colour"}, "skip"),
        ({"header_row": 0}, "counts from 1"),
    ],
)
def test_a_mistake_in_an_imports_options_is_named(tasks, options, words):
    with pytest.raises(InvalidValue, match=words):
        tasks.import_from("Task", "tasks.csv", **options)


def test_a_missing_file_is_bad_input_even_with_a_key(tasks, tmp_path):
    with pytest.raises(BadInput, match="absent.csv"):
        tasks.import_from("Task", tmp_path / "absent.csv", idempotency_key="k")


def test_an_export_is_bound_by_grants_and_overwrites_only_by_force(tasks, tmp_path):
    path = tmp_path / "tasks.csv"
    assert tasks.as_user("wen").export_to("Task", path).objects == 10
    with pytest.raises(Refused):
        tasks.export_to("Task", path)
    assert tasks.export_to("Task", str(path), force=True).objects == 30
    assert len(path.read_text().splitlines()) == 31


def test_an_export_writes_the_files_of_one_action(tasks, tmp_path):
    first = attach(tasks, b"one")
    attach(tasks, b"two")
    assert tasks.export_to("Task", tmp_path / "out", changed_by=first.id).files == 1
    assert (tmp_path / "out/notes.txt").read_bytes() == b"one"
