import os
import sys
import types

import pytest

from functions import Project
from helpers import apply, copy_project, keys, python, write_project
from ontology import OntologyError
from ontology_sdk import FoundryClient

THING = "class Thing(ObjectType): id: Mapped[int] = mapped_column(primary_key=True)"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "`modules` is missing"),
        ("modules = [", "not valid TOML"),
        ('modules = "objects"', "`modules` cannot be 'objects'"),
        ('modules = ["objects.py"]', "no module 'objects.py'.*Did you mean 'objects'"),
        ('modules = ["../x"]', "not a module's name"),
        ('modules = ["functions"]', "would hide"),
        ('modules = []\ndatabse = "x"', "Did you mean 'database'"),
        ('modules = []\ndatabase = "ontofn.db"', "not a database URL"),
        ('modules = []\ndatabase = "sqlite:///no/such/x.db"', "no/such/x.db"),
        ("modules = []\n[limits]\ntimeout = 5", r"\[limits\] has no key.*'timeout_seconds'"),
        ("modules = []\n[limits]\ntimeout_seconds = 0", "greater than 0"),
        ('modules = []\n[users.ana]\nroles = ["owner"]', "is no user or role"),
        ("modules = []\n[actions.execute_code_with_edit]", "no action"),
        ("modules = []\n[functions.execute_code]\nsandbox = false", "cannot be sandbox = false"),
    ],
)
def test_broken_settings_name_the_cause(tmp_path, text, message):
    (write_project(tmp_path) / "ontofn.toml").write_text(text)
    with pytest.raises(OntologyError, match=message):
        Project.open(tmp_path)


def test_settings_saved_by_notepad_load(tmp_path):
    (write_project(tmp_path, THING) / "ontofn.toml").write_bytes(
        b'\xef\xbb\xbfmodules = ["objects"]\r\n'
    )
    with Project.open(tmp_path) as project:
        assert dir(project.client.ontology.objects) == ["Thing"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def f(:", "SyntaxError"),
        ("x = 1 / 0", r"x = 1 / 0(?s:.*)ZeroDivisionError"),
        ("raise SystemExit", "SystemExit"),
        ("from ontology_sdk.ontology.objects import Thng", "Did you mean 'Thing'"),
    ],
)
def test_a_broken_module_is_shown_and_loads_once_mended(tmp_path, source, message):
    with pytest.raises(OntologyError, match=message) as failure:
        Project.open(write_project(tmp_path, THING, source))
    assert str(failure.value).count('File "') == 1
    assert "tools.py" in str(failure.value)
    with Project.open(write_project(tmp_path, THING)) as project:
        assert project.client.ontology.objects.Thing.take(1) == []


def test_folders_with_equal_names_do_not_see_each_other(tmp_path):
    def folder(name):
        tools = """
            from helper import NAME
            from ontology_sdk.ontology.objects import Thing
            @function
            def who() -> str: return f"{NAME} {dir(Thing.object_type)}"
        """
        objects = f"{THING}; {name}: Mapped[str | None]"
        return write_project(tmp_path / name, objects, tools, helper=f"NAME = {name!r}")

    with Project.open(folder("a")) as first:
        with Project.open(folder("b")) as second:
            apply(second, "edits.objects.Thing.create(1)")
            assert first.call("who") == "a ['a', 'id']"
            assert second.call("who") == "b ['b', 'id']"
            assert keys(FoundryClient().ontology.objects.Thing) == [1]
        assert keys(FoundryClient().ontology.objects.Thing) == []


def test_a_folder_loads_once_and_leaves_the_hosts_modules_alone(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "tools", mine := types.ModuleType("tools"))
    write_project(tmp_path, tools="print('loading')")
    for _ in range(2):
        Project.open(tmp_path).close()
    assert capsys.readouterr().out == "loading\n"
    assert sys.modules["tools"] is mine


def test_a_package_loads_whole_and_in_any_order(tmp_path):
    write_project(tmp_path, THING)
    (tmp_path / "ontofn.toml").write_text('modules = ["app", "objects"]')
    (tmp_path / "app/deep").mkdir(parents=True)
    (tmp_path / "app/shared.py").write_text("from ontology_sdk.ontology.objects import Thing")
    (tmp_path / "app/deep/f.py").write_text(
        "from functions.api import function\nfrom ..shared import Thing\n"
        "@function\ndef name() -> str: return Thing.api_name()"
    )
    with Project.open(tmp_path) as project:
        assert project.call("name") == "Thing"


@pytest.mark.parametrize("first_import", ["import objects", "import tools", "pass"])
def test_a_script_gets_the_nearest_project(tmp_path, first_import):
    script = f"""
        {first_import}
        from ontology_sdk import FoundryClient
        from tools import in_region
        from objects import Contract
        from functions import Project
        print(in_region("EU"))
        with Project.open(".") as project:
            code = "edits=client.ontology.edits(); edits.objects.Contract.create('c', region='EU')"
            project.apply("execute_code_with_edits", dict(code=code))
        print(isinstance(FoundryClient().ontology.objects.Contract.get("c"), Contract))
    """
    result = python(script, cwd=copy_project("shop", tmp_path))
    assert result.stdout == "[]\nTrue\n"
    assert result.stderr == ""


def test_the_environment_names_the_project_and_the_database(tmp_path):
    settings = {
        "ONTOFN_PROJECT": str(write_project(tmp_path, THING)),
        "ONTOFN_DATABASE": "sqlite:///b.db",
    }
    script = "import ontology_sdk; print(dir(ontology_sdk.FoundryClient().ontology.objects))"
    assert python(script, env=os.environ | settings).stdout == "['Thing']\n"
    assert [path.name for path in tmp_path.glob("*.db")] == ["b.db"]
