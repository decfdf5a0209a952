"""What tests share, other than fixtures."""

import os
import shutil
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest
import sqlalchemy as sa
from click.testing import CliRunner

from functions.actions.operations import Seed
from functions.actions.submission import SubmitOptions
from functions.cli import main
from functions.loading.config import read_config
from ontology.transfer.edit_source import BuiltEdits
from ontology_sdk import FoundryClient
from preloading import preloaded_ontofn

ROOT = Path(__file__).parents[2]
ONTOFN = str(Path(sys.executable).with_name("ontofn"))

# For a test on the `new_database` fixture whose subject has nothing to do with SQL.
sqlite_only = pytest.mark.parametrize("new_database", ["sqlite"], indirect=True)

OBJECTS_HEADER = """\
import enum, uuid
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Literal
import sqlalchemy as sa
from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship
from ontology import Attachment, Grant, Media, ObjectType
"""
TOOLS_HEADER = """\
from functions.api import *
from ontology_sdk import FoundryClient
"""
# Settings for the shop project: a seller who sees only the EU, and two lawyers.
SHOP_STAFF = """
[users]
ana = { roles = ["sales"], attributes = { region = "EU" } }
lee = { roles = ["legal"] }
max = { roles = ["legal"] }

[actions.drop]
roles = ["legal"]
approvers = ["legal"]
"""


def write_project(folder, objects="", tools="", settings="", **other_modules):
    """Write a project whose `objects` and `tools` modules start with the usual imports."""
    folder.mkdir(parents=True, exist_ok=True)
    files = {
        "ontofn.toml": 'modules = ["objects", "tools"]\n' + textwrap.dedent(settings),
        "objects.py": OBJECTS_HEADER + textwrap.dedent(objects),
        "tools.py": TOOLS_HEADER + textwrap.dedent(tools),
        **{f"{name}.py": textwrap.dedent(text) for name, text in other_modules.items()},
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def copy_project(name, folder, settings=""):
    """Copy a project from tests/projects into a folder, and add to its settings."""
    shutil.copytree(ROOT / "tests/projects" / name, folder, dirs_exist_ok=True)
    with (folder / "ontofn.toml").open("a") as file:
        file.write("\n" + textwrap.dedent(settings))
    return folder


def editing(code):
    """Return `execute_code_with_edits`'s parameters, for code that uses `edits` and `objects`."""
    start = "edits = client.ontology.edits(); objects = client.ontology.objects\n"
    return {"code": start + textwrap.dedent(code)}


def apply(project, code):
    """Run code in the sandbox, apply its edits, and return the receipt."""
    return project.apply("execute_code_with_edits", editing(code))


def store_edits(project, record, propose=False):
    """Commit the edits that `record(client, edits)` makes, in this process and with no sandbox."""

    def build(snapshot):
        client = FoundryClient.on(snapshot)
        edits = client.ontology.edits()
        record(client, edits)
        return BuiltEdits(edits.get_edits())

    return project.submit(Seed(build), SubmitOptions(propose=propose))


def empty(project):
    """Delete every object of the project."""

    def delete_everything(client, edits):
        for name in dir(edits.objects):
            for each in getattr(client.ontology.objects, name):
                getattr(edits.objects, name).delete(each)

    store_edits(project, delete_everything)


def preview(project, code):
    """Run code in the sandbox, and return the plan of its edits."""
    return project.preview("execute_code_with_edits", editing(code))


def execute(project, code, **parameters):
    """Run code in the sandbox as a dry run, and return what `execute_code` says."""
    return project.call("execute_code", {"code": textwrap.dedent(code), **parameters})


def keys(objects):
    return [each.get_primary_key() for each in objects]


def plain_sql(project, statement):
    """Run a statement as another program would, and return its rows."""
    url = read_config(project.folder).database_url(project.folder)
    engine = sa.create_engine(url, poolclass=sa.NullPool)
    with engine.begin() as connection:
        result = connection.exec_driver_sql(statement)
        return [tuple(row) for row in result] if result.returns_rows else []


def ontofn(*arguments, **options):
    """Run the installed `ontofn` in a new interpreter, which takes a second or more."""
    return _run([ONTOFN, *arguments], **options)


def forked_ontofn(*arguments, **options):
    """Run `ontofn` in a process of its own that has its imports done. See `preloading`."""
    return _run([preloaded_ontofn(), *arguments], **options)


def command(*arguments):
    """Run `ontofn` in this process, which is quickest. An unhandled exception is raised."""
    return CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)


def python(code, **options):
    """Run code in a new interpreter."""
    return _run([sys.executable, "-c", textwrap.dedent(code)], **options)


def _run(arguments, **options):
    words = [str(each) for each in arguments]
    return subprocess.run(words, capture_output=True, text=True, timeout=300, **options)


def wait_until(condition):
    """Wait until a function returns a true value, and return that."""
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def missing(reason):
    """Skip a test because a program that it needs is not installed. In CI, fail it instead."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)
