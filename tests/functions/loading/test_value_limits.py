"""Parameters that JSON cannot carry are refused in plain words, whichever way they come in."""

from dataclasses import dataclass
from typing import Any

import pytest

from functions import Project
from functions.execution import RustExecutor
from helpers import command, write_project
from ontology.errors import InvalidValue

OBJECTS = "class Thing(ObjectType): id: Mapped[int] = mapped_column(primary_key=True)"
TOOLS = """
from typing import Any
from objects import Thing

@function
def echo(value: Any) -> Any:
    return value

@function
def act(value: Any, thing: Thing | None = None, rate: float = 1) -> list[OntologyEdit]:
    return []
"""


@dataclass
class Box:
    content: Any


def nested(levels, wrap=lambda inner: [inner]):
    value = 1
    for _ in range(levels):
        value = wrap(value)
    return value


def containing_itself():
    value = {}
    value["left"] = value["right"] = [value]
    return value


BAD_VALUES = {
    "lists": (lambda: nested(50_000), "nested more than"),
    "dicts": (lambda: nested(5_000, lambda inner: {"a": inner}), "nested more than"),
    "dataclasses": (lambda: nested(5_000, Box), "nested more than"),
    "cycle": (containing_itself, "contains itself"),
    "integer": (lambda: 10**50_000, "digits"),
    "integer key": (lambda: [{-(10**50_000): 1}], "digits"),
}
WAYS_IN = {
    "call": lambda project, value: project.call("echo", {"value": value}),
    "input_data": lambda project, v: project.call("execute_code", {"code": "", "input_data": v}),
    "preview": lambda project, value: project.preview("act", {"value": value}),
    "apply": lambda project, value: project.apply("act", {"value": value}),
    "key": lambda project, value: project.apply("act", {"value": value}, idempotency_key="k"),
    "each": lambda project, value: project.apply_each(
        "act", "thing", project.client.ontology.objects.Thing, {"value": value}
    ),
    "rust": lambda _, value: RustExecutor().execute("fn run() {}", value),
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    with Project.open(write_project(tmp_path_factory.mktemp("limits"), OBJECTS, TOOLS)) as opened:
        yield opened


@pytest.mark.parametrize("way", WAYS_IN)
@pytest.mark.parametrize("kind", BAD_VALUES)
def test_python_values_are_refused(project, way, kind):
    make, said = BAD_VALUES[kind]
    with pytest.raises(InvalidValue, match=said):
        WAYS_IN[way](project, make())


@pytest.mark.parametrize("kind", BAD_VALUES)
def test_tools_reply_with_the_refusal(project, kind):
    make, said = BAD_VALUES[kind]
    tools = {tool.name: tool for tool in project.tools()}
    assert said in tools["echo"](value=make())
    assert said in tools["act"](value=make(), idempotency_key="k")
    assert said in tools["preview_action"](action="act", parameters={"value": make()})


def test_a_huge_integer_is_refused_outside_a_functions_parameters(project):
    tools = {tool.name: tool for tool in project.tools()}
    assert tools["act"].reply({"value": 1, "idempotency_key": 10**50_000}).failed
    assert "digits" in tools["list_actions"](offset=10**50_000)


@pytest.mark.parametrize("parameter", ["thing", "rate"])
def test_an_integer_too_large_for_its_parameter_is_refused(project, parameter):
    with pytest.raises(InvalidValue, match=parameter):
        project.preview("act", {"value": 1, parameter: 10**400})


@pytest.mark.parametrize(
    ("text", "said"),
    [("[" * 50_000, "nested"), ("[" * 500 + "]" * 500, "nested"), ("9" * 50_000, "digits")],
    ids=["unclosed", "closed", "integer"],
)
def test_the_command_line_refuses_them(project, text, said):
    for arguments in (
        ["call", "echo", f"value={text}"],
        ["apply", "act", f"value={text}", "--key", "k"],
        ["exec", "--lang", "rust", "--input", text, "-c", "fn run() {}"],
    ):
        result = command("-C", project.folder, *arguments)
        assert result.exit_code != 0
        assert said in result.stderr
        assert len(result.stderr) < 500


def test_values_at_the_limits_pass(project):
    shared = [1]
    for value in (nested(199), -(10**4299 - 1), [shared, shared]):
        assert project.call("echo", {"value": value}) == value
        project.apply("act", {"value": value}, idempotency_key=str(value)[-20:])
