"""What a Foundry developer brings or expects: a repository, its metadata, tests and stubs."""

import json
import re
import subprocess
import sys

import pytest

from functions import Project
from helpers import apply, command, copy_project, keys, plain_sql

REPOSITORY = {
    "objects.py": """
from sqlalchemy.orm import Mapped, mapped_column
from ontology import Grant, Media, ObjectType

class Order(ObjectType):
    id: Mapped[int] = mapped_column(primary_key=True)
    net: Mapped[float]
    file: Mapped[Media | None]
    __access__ = [Grant("clerk", where=lambda order, user: order.net < 100)]
""",
    "python/setup.py": "raise SystemExit('not to be run')",
    "python/rates.py": "VAT = 1.25",
    "python/python_functions/__init__.py": "",
    "python/python_functions/shared/money.py": "from rates import VAT\ngross = VAT.__mul__",
    "python/python_functions/orders/rounding.py": "def cents(n): return round(n, 2)",
    "python/python_functions/orders/totals.py": """
from functions.api import Double, function
from python_functions.shared.money import gross
from sales_sdk import FoundryClient
from .rounding import cents

@function
def total() -> Double:
    return cents(sum(gross(x.net) for x in FoundryClient().ontology.objects.Order.iterate()))
""",
    "python/test/test_totals.py": """
from pathlib import Path
from python_functions.orders.totals import total
from sales_sdk.ontology.objects import Order

def test_plain_and_sandboxed_calls_agree(ontofn):
    order = ontofn.add(Order, net=10, file=Path(__file__))
    ontofn.add("Order", 7, net=100, file=ontofn.file(b"x", "x.txt"))
    assert (order.id, order.file.get_media_metadata().path) == (1, "test_totals.py")
    assert total() == ontofn.call("total") == 137.5
    with ontofn.as_user("ana") as ana:
        assert total() == ana.call("total") == 12.5
    assert total() == 137.5

def test_the_next_test_starts_empty(ontofn):
    assert total() == ontofn.call("total") == 0
""",
}


def repository(folder, module="python_functions", inside=""):
    settings = f'modules = ["objects", "{module}"]\nsdk_names = ["sales_sdk"]\n'
    files = REPOSITORY | {"ontofn.toml": settings + '[users.ana]\nroles = ["clerk"]'}
    for name, text in files.items():
        path = folder / inside / name if "/" in name else folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return folder


def run(tool, *arguments, cwd):
    command = [sys.executable, "-m", tool, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("module", "inside"),
    [("python", ""), ("python.python_functions", ""), ("python_functions", "python-functions")],
)
def test_a_foundry_repository_loads_as_it_is(tmp_path, module, inside):
    with Project.open(repository(tmp_path, module, inside)) as project:
        assert project.catalog.functions["total"].body() == 0


def test_its_tests_run_from_anywhere_and_never_touch_the_real_data(tmp_path):
    with Project.open(repository(tmp_path / "repository")) as project:
        plain_sql(project, 'INSERT INTO "order" (id, net) VALUES (1, 5)')
        assert command("init", tmp_path / "new").exit_code == 0
        result = run("pytest", "repository", "new", cwd=tmp_path)
        assert "3 passed" in result.stdout, result.stdout
        assert keys(project.client.ontology.objects.Order) == [1]


def test_the_plugin_leaves_another_suite_alone(tmp_path):
    (tmp_path / "functions.py").write_text("OWN = True")
    (tmp_path / "test_other.py").write_text(
        "import sys, functions\n"
        "def test(): assert functions.OWN and 'ontofn_pytest' in sys.modules"
        " and not {'ontology', 'sqlalchemy', 'pandas'} & {*sys.modules}"
    )
    assert "1 passed" in run("pytest", cwd=tmp_path).stdout


@pytest.mark.parametrize("name", ["functions.py", "python/ontology/__init__.py"])
def test_a_file_that_would_hide_our_package_is_named(tmp_path, name):
    (path := repository(tmp_path) / name).parent.mkdir(exist_ok=True)
    path.touch()
    assert "would hide ontofn's own" in command("-C", tmp_path, "schema").stderr


MISTAKES = """
from library_sdk import FoundryClient
from library_sdk.ontology.objects import Book


def right_and_wrong(book: Book) -> None:
    ontology = FoundryClient().ontology
    for each in ontology.objects.Book.where(Book.object_type.title == "a").search_around_topics():
        print(each.books().count().compute(), book.shelf(), book.title)
    edited = ontology.edits().objects.Book.edit(book)
    edited.list_price = "1.10"
    edited.topics.add("sea")
    print(book.titel)
    print(Book.object_type.tilte)
    print([each.tittle for each in ontology.objects.Book.iterate()])
    edited.ttile = "a"
    ontology.edits().objects.Book.create(1, itle="a")
    print(ontology.objects.Bok)
"""


def test_with_stubs_mypy_finds_each_misspelling_and_nothing_else(tmp_path):
    copy_project("library", tmp_path)
    (tmp_path / "ontofn.toml").write_text('modules = ["objects"]\nsdk_names = ["library_sdk"]')
    (tmp_path / "tools.py").write_text(MISTAKES)
    assert [command("-C", tmp_path, "stubs").exit_code for _ in "12"] == [0, 0]
    said = run("mypy", cwd=tmp_path).stdout
    lines = [int(each) for each in re.findall(r"^tools.py:(\d+): error", said, re.M)]
    assert lines == [*range(13, 19)], said
    assert "_sdk/" not in said, said
    script = "from ontology_sdk.ontology.objects import Book; print(Book.api_name())"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path) == b"Book\n"


def described(name, properties, *links):
    return {
        "objectType": {
            "apiName": name,
            "description": 'One of """ours""".',
            "primaryKey": next(iter(properties)),
            "properties": {
                key: {"dataType": {"type": each} if isinstance(each, str) else each}
                for key, each in properties.items()
            },
        },
        "linkTypes": [dict(zip(SIDE, each, strict=False)) for each in links],
    }


SIDE = "linkTypeRid", "apiName", "objectTypeApiName", "cardinality", "foreignKeyPropertyApiName"
ADDRESS = {
    "type": "struct",
    "structFieldTypes": [{"apiName": "movedIn", "dataType": {"type": "date"}}],
}
METADATA = {
    "objectTypes": {
        "Employee": described(
            "Employee",
            {
                "employeeId": "long",
                "bossId": "long",
                "class": "string",
                "home": ADDRESS,
                "at": "geopoint",
            }
            | {"rates": {"type": "array", "subType": {"type": "decimal"}}, "cv": "attachment"},
            ("r1", "reports", "Employee", "MANY"),
            ("r1", "boss", "Employee", "ONE", "bossId"),
            ("r2", "workSites", "Site", "MANY"),
            ("r3", "mentors", "Employee", "MANY"),
            ("r3", "pupils", "Employee", "MANY"),
            ("r4", "car", "Car", "ONE"),
        ),
        "Site": described("Site", {"code": "string"}, ("r2", "staff", "Employee", "MANY")),
    }
}


def test_saved_metadata_becomes_types_that_work(tmp_path):
    (saved := tmp_path / "fullMetadata.json").write_text("\ufeff" + json.dumps(METADATA))
    said = command("init", tmp_path / "new", "--from", saved).stderr
    assert "Employee.at: its geopoint" in said
    assert "link Employee.car" in said
    with Project.open(tmp_path / "new") as project:
        apply(project, """
            boss = edits.objects.Employee.create(1, class_="a", home={"moved_in": "2026-01-02"})
            new = edits.objects.Employee.create(2, boss=boss, rates=["1.10"])
            new.work_sites.add(edits.objects.Site.create("hq")), new.mentors.add(boss)
        """)  # fmt: skip
        boss = project.client.ontology.objects.Employee.get(1)
        assert keys(boss.reports()) == [2]
        assert keys(boss.pupils()) == [2]
        assert boss.home.moved_in.day == 2
        assert keys(project.client.ontology.objects.Site.get("hq").staff()) == [2]
    assert "already has Employee" in command("init", tmp_path / "new", "--from", saved).stderr


def test_metadata_that_is_cut_short_is_refused(tmp_path):
    (saved := tmp_path / "m.json").write_text(json.dumps(METADATA)[:-20])
    assert "complete fullMetadata" in command("init", tmp_path / "new", "--from", saved).stderr
