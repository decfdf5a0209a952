"""The command line, the agent's tools, REST and the console show the same grouped review."""

import json
import re

import pytest

from helpers import command, editing, plain_sql
from serving import OWN, served

# Each task gets an hour more, but one gets ten times its hours, and one is deleted.
ALL_BUT_TWO_ALIKE = """
for task in objects.Task:
    if task.id == 23:
        edits.objects.Task.delete(task)
    else:
        edits.objects.Task.edit(task).hours = task.hours * 10 if task.id == 17 else task.hours + 1
"""
REVIEW = """\
Unlike the others:
edit Task 17
  Odd: hours: +1,053, where the others are +1
  hours: 117 -> 1170
delete Task 23
  Odd: the only Task that is deleted, among 30 changes
  id: 23
  hours: 123
  is_done: False
Alike: edit 28 objects of Task, hours up by 1
edit Task 0
  hours: 100 -> 101
"""


@pytest.fixture
def proposal(tasks):
    tools = {tool.name: tool for tool in tasks.as_user("lou").tools(propose=True)}
    reply = tools["execute_code_with_edits"](**editing(ALL_BUT_TWO_ALIKE))
    return tools, reply, tasks.proposals()[0].id


def keys_by_group(shown):
    return [[shown["changes"][at]["key"] for at in group["changes"]] for group in shown["groups"]]


def test_each_text_puts_the_odd_changes_first(tasks, proposal):
    tools, reply, id = proposal
    parameters = editing(ALL_BUT_TWO_ALIKE)
    assert REVIEW in reply
    assert REVIEW in tools["preview_action"](
        action="execute_code_with_edits", parameters=parameters
    )
    assert REVIEW in tools["get_proposal"](id=id)
    assert REVIEW in tools["list_actions"](id=id)
    assert REVIEW in command("-C", tasks.folder, "proposals", id).stdout


def test_json_and_the_console_have_the_same_groups(tasks, proposal):
    *_, id = proposal
    shown = json.loads(command("-C", tasks.folder, "--json", "proposals", id).stdout)
    assert keys_by_group(shown) == [[17], [23], [n for n in range(30) if n not in (17, 23)]]
    assert [group["stands_out"] for group in shown["groups"]] == [True, True, False]
    assert shown["groups"][0]["reasons"] == [["hours: +1,053, where the others are +1"]]
    assert shown["groups"][2]["description"] == "hours up by 1"
    with served(tasks.folder) as server:
        http = server.http()
        assert http.get(f"{OWN}/proposals/{id}").json()["groups"] == shown["groups"]
        csrf = re.search(r'name="csrf" value="(\w+)"', http.get("/sign-in").text)[1]
        http.post("/sign-in", data={"csrf": csrf, "token": server.token()})
        page = http.get(f"/proposals/{id}").text
    marks = re.findall(r"Unlike the others|Alike|/objects/Task/\d+|>28 objects<", page)
    assert marks == [
        "Unlike the others",
        "/objects/Task/17",
        "/objects/Task/23",
        "Alike",
        ">28 objects<",
    ]


def test_a_batch_ends_with_its_odd_changes(tasks):
    plain_sql(tasks, "DELETE FROM task WHERE id > 12")
    plain_sql(tasks, "UPDATE task SET is_done = (id != 5)")
    batch = ["apply", "drop", "--each", "task", "--workers", 1]
    printed = command("-C", tasks.folder, "--as", "lou", *batch).stdout
    odd = "Unlike the others:\ndelete Task 5\n  Odd: is_done: False, where the others are True\n"
    assert printed.startswith(odd)
    assert printed.count("delete Task") == 1
