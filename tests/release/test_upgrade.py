"""A database of an earlier format is upgraded when it is opened, unless it cannot be written."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from subprocess import PIPE, Popen
from types import SimpleNamespace

import psycopg
import pytest

from functions import Project
from helpers import command, plain_sql
from ontology import OntologyError
from ontology.store.db import sqlite_files
from preloading import preloaded_ontofn

HERE = Path(__file__).parent
OWN_PARTS = {
    "sqlite": "SELECT name, sql FROM sqlite_master WHERE name GLOB 'ontofn_*'",
    "postgresql": """
        SELECT table_name || '.' || column_name, data_type || is_nullable
        FROM information_schema.columns WHERE starts_with(table_name, 'ontofn_')
        UNION SELECT indexname, indexdef FROM pg_indexes WHERE starts_with(indexname, 'ontofn_')
        UNION SELECT trigger_name, action_statement FROM information_schema.triggers
    """,
}


def project_on(url, folder):
    shutil.copytree(HERE / "project", folder)
    settings = folder / "ontofn.toml"
    settings.write_text(f'database = "{url}"\n{settings.read_text()}')
    return SimpleNamespace(folder=folder, url=url, kind=url.partition(":")[0])


@pytest.fixture
def released(new_database, tmp_path):
    """A project whose database is as the release left it."""
    project = project_on(new_database(), tmp_path / "released")
    if project.kind == "sqlite":
        shutil.copy(HERE / "format-1/database.sqlite", project.folder / "ontofn.db")
    else:
        with psycopg.connect(project.url) as connection:
            connection.execute((HERE / "format-1/database.sql").read_bytes())
    return project


def versions(project):
    return plain_sql(project, "SELECT version FROM ontofn_format")


def own_parts(project):
    """Return ontofn's tables, indexes and triggers. The order of constraints may vary."""
    rows = plain_sql(project, OWN_PARTS[project.kind])
    return {name: sorted(sql.replace(",", " ").split()) for name, sql in rows}


def found(project, words):
    file = project.type_schema("Contract").cls.object_type.file
    contracts = project.client.ontology.objects.Contract
    return [each.id for each in contracts.where(file.contains_all_terms_in_order([words]))]


def test_processes_that_upgrade_at_once_leave_the_tables_of_a_new_database(
    released, new_database, tmp_path
):
    assert versions(released) == [(1,)]
    listing = [preloaded_ontofn(), "-C", released.folder, "log"]
    processes = [Popen(listing, stdout=PIPE, stderr=PIPE, text=True) for _ in range(2)]
    assert [each.communicate(timeout=120)[1] for each in processes] == ["", ""]
    assert versions(released) == [(3,)]
    new = project_on(new_database(), tmp_path / "new")
    Project.open(new.folder).close()
    assert own_parts(released) == own_parts(new)


def test_files_that_the_release_stored_are_found_even_if_it_stored_them_later(released):
    with Project.open(released.folder) as project:
        assert found(project, "within 30 days") == ["eu-1"]
        # A server of the release that is still running knows nothing of the new tables.
        digest = "ab" * 32
        file = f'{{"sha256":"{digest}","filename":"a.txt","size_bytes":4,"media_type":""}}'
        late = "CAST('late' AS BLOB)" if released.kind == "sqlite" else "'late'"
        plain_sql(project, f"INSERT INTO ontofn_blobs VALUES ('{digest}', 4, NULL, {late})")
        plain_sql(project, f"UPDATE contract SET file = '{file}' WHERE id = 'jp-1'")
        assert found(project, "late") == ["jp-1"]


def test_a_read_only_database_stays_as_it_is_and_can_be_read(released, monkeypatch, tmp_path):
    if released.kind == "sqlite":
        monkeypatch.setattr(sqlite_files, "is_writable", lambda path: path.parent == tmp_path)
    else:
        name = released.url.rpartition("/")[2]
        plain_sql(released, f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    with Project.open(released.folder) as project:
        assert found(project, "within 30 days") == ["eu-1"]
        assert project.conflicts() == []
        with pytest.raises(OntologyError, match="read-only"):
            project.apply("set_status", {"contract": "eu-1", "status": "void"})
    copying = command("-C", released.folder, "copy", "--database", f"sqlite:///{tmp_path}/copy.db")
    assert copying.exit_code == 0
    assert versions(released) == [(1,)]
    with closing(sqlite3.connect(tmp_path / "copy.db")) as copied:
        assert copied.execute("SELECT version FROM ontofn_format").fetchall() == [(3,)]
