"""`ontofn copy` moves a project to another database and blob store."""

import json

import pytest

from functions import Project
from helpers import apply, command, copy_project, plain_sql

STOCK = """
edits.objects.Shelf.create(1), edits.objects.Topic.create("sea")
book = edits.objects.Book.create(
    7, title="Düne", copies=2**60, weight=1e300, list_price="9.90", in_print=True, shelf_id=1,
    published="1969-10-15", added="2026-01-31T12:00:00+01:00", format="paperback", tags=["a"],
    prices=["1.10"], size={"pages": 256, "printed": "1987-07-15"}, extra={"z": 1e22, "a": [None]},
    scan=client.ontology.media.upload_media(b"first", "p.txt"),
)
book.topics.add("sea")
"""


def test_a_project_is_copied_to_postgresql_and_s3_and_back(
    tmp_path, s3, new_postgres_database, monkeypatch
):
    folder = copy_project("library", tmp_path)
    with Project.open(folder) as project:
        apply(project, STOCK)
        last = apply(project, "edits.objects.Book.edit(7).scan = None").id
    record = command("-C", folder, "log", last).stdout
    for database, media in [(new_postgres_database(), "s3://media/copy"), ("sqlite:///b.db", "")]:
        arguments = "-C", folder, "--json", "copy", "--database", database, "--media", media
        done = json.loads(command(*arguments).stdout)
        assert done["files"] == 1
        assert done["rows"]["book"] == 1
        assert "already has rows" in command(*arguments).stderr
        monkeypatch.setenv("ONTOFN_DATABASE", database)
        monkeypatch.setenv("ONTOFN_MEDIA", media)
        assert command("-C", folder, "log", last).stdout == record
        with Project.open(folder) as project:
            undo = project.undo(last)
            book = project.client.ontology.objects.Book.get(7)
            assert book.scan.get_media_content().read() == b"first"
            assert book.topics().count().compute() == 1
            assert book.added.hour == 11
            assert book.extra == {"z": 1e22, "a": [None]}
            project.undo(undo.id)
        record = command("-C", folder, "log", last).stdout  # It now says that it was redone.


def test_objects_that_refer_to_later_ones_are_copied_with_their_constraints(
    shop, new_postgres_database
):
    apply(shop, "for n in 1, 2: edits.objects.Clause.create(n, contract_id='c-1', parent_id=3 - n)")
    url = new_postgres_database()
    assert command("-C", shop.folder, "copy", "--database", url).exit_code == 0
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONTOFN_DATABASE", url)
        assert plain_sql(shop, "SELECT id, parent_id FROM clause ORDER BY 1") == [(1, 2), (2, 1)]
        with pytest.raises(Exception, match="foreign key"):
            plain_sql(shop, "UPDATE clause SET parent_id = 9")


def test_a_copy_that_differs_is_not_kept(shop, tmp_path):
    url = f"sqlite:///{tmp_path}/copy.db"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONTOFN_DATABASE", url)
        command("-C", shop.folder, "log")
        spoil = "AFTER INSERT ON customer BEGIN UPDATE customer SET name = lower(name); END"
        plain_sql(shop, f"CREATE TRIGGER spoil {spoil}")
        patch.delenv("ONTOFN_DATABASE")
        assert (
            "customer (2 rows) differs"
            in command("-C", shop.folder, "copy", "--database", url).stderr
        )
        patch.setenv("ONTOFN_DATABASE", url)
        assert plain_sql(shop, "SELECT * FROM customer") == []
