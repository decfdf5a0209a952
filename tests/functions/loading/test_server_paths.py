"""No failure or warning tells a restricted user where the server keeps its files."""

import re
import sys

import pytest

from functions import Project
from helpers import command, write_project
from ontology import OntologyError

BODIES = {
    "divide": "return str(1 / 0)",
    "bad_import": "from objects import Nothing",
    "bad_library_import": "from pandas import Nothing",
    "bad_syntax": "compile('def f(:', __file__, 'exec')",
    "own_file": "open(__file__ + '.missing')",
    "other_file": "open('/var/lib/' + 'our rates/rates.csv')",
    "warn": "import warnings; warnings.warn(f'Old rates in {__file__}'); return ''",
    "log": "import traceback; traceback.print_stack(); return ''",
}
TOOLS = "".join(
    f"@function\ndef {name}{where}() -> str:\n    {body}\n"
    for name, body in BODIES.items()
    for where in ("", "_trusted")
)
USER = "[users.ana]\nroles = ['clerk']\n"
SETTINGS = USER + "".join(
    f"[functions.{name}]\nroles = ['clerk']\n"
    f"[functions.{name}_trusted]\nroles = ['clerk']\nsandbox = false\n"
    for name in BODIES
)
ABSOLUTE_PATH = re.compile(r"""(?m)(^|[\s'"(])/\w+/""")


@pytest.fixture(scope="module")
def owner(tmp_path_factory):
    folder = write_project(tmp_path_factory.mktemp("paths") / "our project", "", TOOLS, SETTINGS)
    with Project.open(folder) as project:
        yield project


def reply(project, name):
    [tool] = [each for each in project.tools() if each.name == name]
    return tool()


@pytest.mark.parametrize("where", ["", "_trusted"], ids=["sandboxed", "trusted"])
@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("divide", 'File "tools.py", line'),
        ("bad_import", "from 'objects' (objects.py)"),
        ("bad_library_import", "from 'pandas' (pandas/__init__.py)"),
        ("bad_syntax", 'File "tools.py", line 1\n'),
        ("own_file", "'tools.py.missing'"),
        ("other_file", "'.../rates.csv'"),
        ("log", 'File "functions/execution/invocation/invoke.py"'),
    ],
)
def test_paths_are_relative(owner, name, shown, where):
    text = reply(owner.as_user("ana"), name + where)
    assert shown in text
    assert not ABSOLUTE_PATH.search(text)


@pytest.mark.filterwarnings("always")
@pytest.mark.parametrize("name", ["warn", "warn_trusted"])
def test_paths_in_warnings_are_relative(owner, name, monkeypatch):
    def show_as_python_does(message, category, filename, lineno, *_file_and_line):
        sys.stderr.write(f"{filename}:{lineno}: {category.__name__}: {message}\n")

    monkeypatch.setattr("warnings.showwarning", show_as_python_does)  # pytest records them.
    text = reply(owner.as_user("ana"), name)
    assert "UserWarning: Old rates in tools.py" in text
    assert not ABSOLUTE_PATH.search(text)


def test_the_owner_sees_paths_outside_the_project_whole(owner):
    assert "'/var/lib/our rates/rates.csv'" in reply(owner, "other_file_trusted")


@pytest.mark.parametrize(
    ("tools", "settings"),
    [
        ("def f(:", ""),
        ("open('/var/lib/' + 'nothing/rates.csv')", ""),
        ("", "[limits"),
        ("", "[limits]\ntimeout = 1"),
        (TOOLS, "[sandbox]\nread = ['..']"),
        (TOOLS, "[sandbox]\nread = ['/var/lib/nothing']"),
    ],
    ids=["syntax", "import", "toml", "setting", "broad read", "absent read"],
)
def test_a_project_that_does_not_load_shows_no_path(tmp_path, tools, settings):
    roles = "[functions.divide]\nroles = ['clerk']\n" if tools == TOOLS else ""
    write_project(tmp_path / "project", "", tools, USER + roles + settings)
    result = command("-C", tmp_path / "project", "--as", "ana", "call", "divide")
    assert result.exit_code == 1
    assert "ZeroDivisionError" not in result.stderr
    assert not ABSOLUTE_PATH.search(result.stderr)


def test_a_missing_module_is_reported_without_the_folder(tmp_path):
    (write_project(tmp_path) / "tools.py").unlink()
    with pytest.raises(OntologyError, match="^The project's folder has no module 'tools'"):
        Project.open(tmp_path)
