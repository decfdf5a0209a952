"""The log and undo."""

import json

import pytest

from helpers import apply, command, keys, plain_sql
from ontology import OntologyError
from ontology.store.records.history import rename_types

UPLOAD = (
    "edits.objects.Account.edit('a').statement = client.ontology.media.upload_media({!r}, 's.txt')"
)


def run(project, *arguments):
    return command("-C", project.folder, *arguments)


def everything(project):
    names = [*project.catalog.schema.metadata.tables]
    return {name: sorted(plain_sql(project, f"SELECT * FROM {name}"), key=str) for name in names}


def test_the_log_lists_filters_and_shows(bank):
    first = bank.as_user("tia").apply("transfer", {"source": "a", "target": "b"}).id
    second = apply(bank, "edits.objects.Account.edit('c').note = 'x'; print('hello')").id

    def listed(*filters):
        return [each["id"] for each in json.loads(run(bank, "log", "--json", *filters).stdout)]

    assert listed() == listed("--object", "Account") == [second, first]
    assert listed("--user", "tia") == listed("--action", "transfer") == [first]
    assert listed("--user", "owner") == listed("--object", "Account:c") == [second]
    assert listed("--object", "Loan") == []
    shown = run(bank, "log", second).stdout
    assert [
        x for x in ("owner", "print('hello')", "Printed:", "None -> 'x'") if x not in shown
    ] == []


def test_the_log_passes_through_the_viewers_grants(bank):
    code = "for a in map(edits.objects.Account.edit, ('a', 'vault')): a.note, a.balance = 'hush', 7"
    both = apply(bank, code).id
    unseen = apply(bank, "edits.objects.Account.delete('vault')").id
    gone = apply(bank, "edits.objects.Account.delete('a')").id
    teller = bank.as_user("tia").log
    assert [(each.id, each.counts) for each in teller.entries(9)] == [
        (gone, {"delete": 1}),
        (both, {"edit": 1}),
    ]
    entry = teller.entry(both)
    assert [each.after for each in entry.changes] == [{"note": None, "balance": 7}]
    assert entry.code is None
    assert entry.parameters is None
    assert entry.output is None
    assert "hush" not in repr(teller.entry(gone))
    assert teller.entries(9, target=("Account", "vault")) == []
    with pytest.raises(OntologyError, match="There is no action"):
        teller.entry(unseen)


def test_undo_restores_objects_links_cascades_and_files_and_is_itself_undone(library, shop):
    scan = "edits.objects.Book.edit(1).scan = client.ontology.media.upload_media(b'x', 'x.png')"
    apply(library, scan + "; edits.objects.Book.edit(1).list_price = '1.10'")
    apply(shop, "edits.objects.Clause.create(1, contract_id='c-1')")
    apply(
        shop,
        "edits.objects.Clause.create(2, contract_id='c-2', parent_id=1)",
    )
    for project, code in (
        (library, "edits.objects.Book.delete(1); edits.objects.Topic.edit('sky').books.add(3)"),
        (shop, "edits.objects.Contract.delete('c-1')"),
    ):
        before = everything(project)
        done = apply(project, code)
        after = everything(project)
        undone = project.undo(done.id)
        assert everything(project) == before
        redone = project.undo(undone.id)
        assert everything(project) == after
        project.undo(redone.id)
    assert (
        shop.client.ontology.objects.Contract.get("c-1").file.get_media_content().read() == b"terms"
    )


def test_an_old_action_is_undone_unless_a_later_one_changed_what_it_wrote(bank):
    old = apply(bank, "edits.objects.Account.edit('a').note = 'old'")
    first, later = (bank.apply("transfer", {"source": "a", "target": "b"}) for _ in range(2))
    assert "1 object edited" in run(bank, "undo", old.id).stdout
    with pytest.raises(OntologyError, match=rf"balance changed since, by transfer \({later.id}\)"):
        bank.undo(first.id)
    assert bank.client.ontology.objects.Account.get("a").balance == 98


def test_undo_never_cascades_beyond_its_action(shop, library):
    created = apply(shop, "edits.objects.Contract.create('new', region='EU')")
    later = apply(shop, "edits.objects.Clause.create(1, contract_id='new')")
    with pytest.raises(OntologyError, match=rf"Clause 1 has come to depend on it.*{later.id}"):
        shop.undo(created.id)
    created = apply(library, "edits.objects.Topic.create('new')")
    apply(library, "edits.objects.Topic.edit('new').books.add(3)")
    with pytest.raises(OntologyError, match="cannot be undone"):
        library.undo(created.id)
    assert keys(library.client.ontology.objects.Book.get(3).topics()) == ["new"]


def test_undo_needs_the_permissions_that_its_edits_need(bank):
    teller = bank.as_user("tia")
    noted = apply(bank, "a = edits.objects.Account.edit('a'); a.note = 'hush'; a.balance = 1")
    for user, said in (
        (teller, "set a hidden property"),
        (bank.as_user("ada"), "not permitted|cannot see"),
    ):
        with pytest.raises(OntologyError, match=said):
            user.undo(noted.id)
    apply(teller, UPLOAD.format(b"one"))
    assert teller.undo(apply(teller, "edits.objects.Account.delete('b')").id).status == "applied"
    teller.undo(apply(teller, UPLOAD.format(b"two")).id)
    assert (
        teller.client.ontology.objects.Account.get("a").statement.get_media_content().read()
        == b"one"
    )


def test_export_writes_just_the_files_of_one_action(bank, tmp_path):
    apply(bank, UPLOAD.format(b"other").replace("'a'", "'b'"))
    wanted = apply(bank, UPLOAD.format(b"one"))
    apply(bank, UPLOAD.format(b"two"))
    assert (
        run(bank, "export", "Account", tmp_path / "out", "--changed-by", wanted.id).exit_code == 0
    )
    assert [path.read_bytes() for path in (tmp_path / "out").rglob("*")] == [b"one"]


def test_types_that_swap_names_keep_their_own_history(bank):
    receipt = apply(bank, "edits.objects.Account.edit('a').balance = 1")
    with bank.store.database.writing() as connection:
        rename_types(connection, {"Account": "Loan", "Loan": "Account"})
        connection.commit()
    assert [each.id for each in bank.log.entries(9, target=("Loan", None))] == [receipt.id]
