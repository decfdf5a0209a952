import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from functions.execution import (
    CodeRunner,
    CodeSession,
    InProcessCodeInterpreter,
    SandboxedCodeInterpreter,
)
from ontology import OntologyError


@pytest.fixture(params=[InProcessCodeInterpreter, SandboxedCodeInterpreter, CodeSession])
def runner(request):
    yield (made := request.param(timeout_seconds=2))
    if isinstance(made, CodeSession):
        made.close()


@pytest.mark.parametrize(
    ("code", "result", "output"),
    [
        ("1 + 1", 2, ""),
        ("\n    result = {'a': [1]}\n    print('hi')", {"a": [1]}, "hi\n"),
        ("result = 1\n0", 0, ""),
        ("def f(): return x\nx = 3\nf()", 3, ""),
        ("", None, ""),
    ],
)
def test_every_runner_gives_the_value_and_the_output(runner, code, result, output):
    assert isinstance(runner, CodeRunner)
    run = runner.run(code)
    assert run.success is True
    assert run.error is None
    assert run.result == result
    assert run.output == output


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("raise SystemExit", "SystemExit"),
        ("while True: pass", "timed out"),
    ],
)
def test_a_failure_is_a_result_and_the_next_run_works(runner, code, said):
    run = runner.run(f"print('before')\n{code}")
    assert run.success is False
    assert said in run.error
    assert run.output == "before\n"
    assert runner.run("2").result == 2


def test_only_a_session_keeps_state(runner):
    runner.run("kept = 1")
    runner.run("(")
    assert runner.run("kept").success is isinstance(runner, CodeSession)


def test_from_a_worker_what_is_not_json_comes_as_its_repr():
    runner = SandboxedCodeInterpreter()
    assert runner.run("{1}").result == "{1}"
    assert runner.run("import numpy; [numpy.int64(3)]").result == [3]
    assert "PermissionError" in runner.run(f"open({__file__!r})").error


def test_a_session_says_when_its_state_is_lost():
    with CodeSession() as session:
        session.run("kept = 1")
        assert "variables are lost" in session.run("import os; os._exit(3)").error
        assert "NameError" in session.run("kept").error


@pytest.mark.parametrize(
    "loop",
    [
        "while True:\n try:\n  while True: pass\n except BaseException: pass",
        "import contextlib\nwhile 1:\n with contextlib.suppress(BaseException):\n  while 1: 1",
        "[0 for _ in iter(int, 1) if False]",
        "import time; time.sleep(0.6); mark = 1\nwhile True: pass",
    ],
)
def test_in_process_code_really_stops_from_any_thread(loop):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(int).result()
        before = set(threading.enumerate())
        run = pool.submit(InProcessCodeInterpreter(timeout_seconds=0.2).run, loop).result()
        assert "timed out" in run.error
        for thread in set(threading.enumerate()) - before:
            thread.join(10)
            assert not thread.is_alive()


def test_in_process_output_does_not_mix_threads(capsys):
    code, stdout = "import time\nfor _ in range(20): print({}); time.sleep(0.005)", sys.stdout
    with ThreadPoolExecutor(4) as pool:
        runs = pool.map(InProcessCodeInterpreter().run, map(code.format, range(4)))
        time.sleep(0.02)
        print("the host's")
        assert [run.output for run in runs] == [f"{n}\n" * 20 for n in range(4)]
    assert capsys.readouterr().out == "the host's\n"
    assert sys.stdout == stdout


TOOLS = """
from functions.execution import CodeRunner

@function(depends_on=["code_runner"])
def calculate(code: str, code_runner: CodeRunner) -> str:
    run = code_runner.run(code)
    return run.error or f"{run.output}{run.result}"
"""


def settings(resolver, more=""):
    return f"""
        [dependencies.code_runner]
        class_name = "{resolver}"
        properties = {{ timeout_seconds = 1 }}
        {more}
    """


@pytest.mark.parametrize(
    "configured",
    [
        settings("InProcessCodeInterpreterResolver"),
        settings("CodeSessionResolver", "[functions.calculate]\nsandbox = false"),
    ],
    ids=["sandboxed", "trusted"],
)
def test_a_runner_is_injected_outside_the_schema(make_project, configured):
    project = make_project(tools=TOOLS, settings=configured)
    assert [*project.catalog.functions["calculate"].input_schema()["properties"]] == ["code"]
    assert project.call("calculate", {"code": "print(1); 2"}) == "1\n2"
    assert "timed out" in project.call("calculate", {"code": "while True: pass"})
    with pytest.raises(OntologyError, match="no parameter 'code_runner'"):
        project.call("calculate", {"code": "1", "code_runner": 1})


@pytest.mark.parametrize(
    ("configured", "said"),
    [
        ("", r"add \[dependencies.code_runner\]"),
        (settings("SandboxedCodeInterpreterResolver"), "cannot start another"),
        (settings("InProcessResolver"), "Did you mean 'InProcessCodeInterpreterResolver'"),
        (settings("CodeSessionResolver").replace("timeout_seconds", "timeout"), "no property"),
    ],
)
def test_a_wrong_dependency_is_refused_on_opening(make_project, configured, said):
    with pytest.raises(OntologyError, match=said):
        make_project(tools=TOOLS, settings=configured)
