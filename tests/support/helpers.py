"""What tests share, other than fixtures."""

import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import sqlalchemy as sa
from click.testing import CliRunner

from functions.actions.operations import Seed
from functions.cli import main
from functions.loading.config import read_config
from ontology.transfer.edit_source import BuiltEdits
from ontology_sdk import FoundryClient

ROOT = Path(__file__).parents[2]
ONTOFN = str(Path(sys.executable).with_name("ontofn"))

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
    shutil.copytree(ROOT / "tests/projects" / name, folder, dirs_exist_ok=True)
    with (folder / "ontofn.toml").open("a") as file:
        file.write("\n" + textwrap.dedent(settings))
    return folder


def editing(code):
    """The parameters of `execute_code_with_edits`, for code that uses `edits` and `objects`."""
    start = "edits = client.ontology.edits(); objects = client.ontology.objects\n"
    return {"code": start + textwrap.dedent(code)}


def apply(project, code):
    return project.apply("execute_code_with_edits", editing(code))


def empty(project):
    def delete_everything(snapshot):
        client = FoundryClient.on(snapshot)
        edits = client.ontology.edits()
        for name in dir(edits.objects):
            for each in getattr(client.ontology.objects, name):
                getattr(edits.objects, name).delete(each)
        return BuiltEdits(edits.get_edits())

    project.submit(Seed(delete_everything, "empty"))


def preview(project, code):
    return project.preview("execute_code_with_edits", editing(code))


def execute(project, code, **parameters):
    return project.call("execute_code", {"code": textwrap.dedent(code), **parameters})


def keys(objects):
    return [each.get_primary_key() for each in objects]


def plain_sql(project, statement):
    """Run a statement as another program would. Returns its rows."""
    url = read_config(project.folder).database_url(project.folder)
    engine = sa.create_engine(url, poolclass=sa.NullPool)
    with engine.begin() as connection:
        result = connection.exec_driver_sql(statement)
        return [tuple(row) for row in result] if result.returns_rows else []


def ontofn(*arguments, **options):
    command = [ONTOFN, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def command(*arguments):
    """The same in this process, which is quicker. An exception that is not handled is raised."""
    return CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)


def python(code, **options):
    command = [sys.executable, "-c", textwrap.dedent(code)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def missing(reason):
    """A program that a test needs is absent: a skip for users, a failure in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
