"""A large entry's stored overview says what reading all of the entry would, or is not used."""

from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime

import pytest
import sqlalchemy as sa

from functions import Project
from functions.actions.overviews import restore_overview
from helpers import apply, command, copy_project, empty, store_edits
from ontology.history.overviews.parts import has_overview
from ontology.maintenance.prune import prune
from ontology.store.db.tables import overviews
from ontology.store.records.batches import find_batch
from ontology.store.records.overviews import (
    OverviewRecord,
    overview_part,
    store_overview,
    unfinished,
)

SETTINGS = """
[users]
ana = { roles = ["sales"], attributes = { region = "EU" } }
lee = { roles = ["legal"] }
max = { roles = ["legal"] }

[actions.execute_code_with_edits]
approvers = ["legal", "sales"]

[actions.raise_margin]
approvers = ["legal"]
"""
USERS = (None, "ana", "lee", "max")


@pytest.fixture(autouse=True)
def six_changes_are_many(monkeypatch):
    monkeypatch.setattr("ontology.history.entries.MOST_WITHOUT_OVERVIEW", 5)
    monkeypatch.setattr("functions.actions.overviews.MOST_WITHOUT_OVERVIEW", 5)
    monkeypatch.setattr("ontology.history.log._MOST_CHECKED_IN_FULL", 5)
    monkeypatch.setattr("ontology.history.overviews.showing._MOST_COMPARED", 6)


@pytest.fixture(scope="module")
def opened(tmp_path_factory, new_database):
    settings = f'database = "{new_database()}"\n{SETTINGS}'
    with Project.open(copy_project("shop", tmp_path_factory.mktemp("shop"), settings)) as project:
        yield project


@pytest.fixture
def shop(opened):
    empty(opened)
    return opened


def stock(project, count=12):
    def record(_client, edits):
        edits.objects.Customer.create("acme", name="Acme")
        for n in range(count):
            edits.objects.Contract.create(f"c-{n:03}", region="EU", margin=n)

    store_edits(project, record)


def propose(project, assignment):
    code = f"for c in objects.Contract.iterate(): edits.objects.Contract.edit(c).{assignment}"
    return apply(project.as_user("lee"), code).id


def propose_batch(project):
    lee = project.as_user("lee")
    return lee.apply_each("raise_margin", "contract", lee.client.ontology.objects.Contract).id


def change(project, keys, **values):
    def record(_client, edits):
        for key in keys:
            for name, value in values.items():
                setattr(edits.objects.Contract.edit(key), name, value)

    store_edits(project, record)


def served_by_overview(project, id):
    """Return the users who get the overview, having checked it against their full reading."""
    served = set()
    for user in USERS:
        with project.as_user(user).open_log(checks_staleness=True) as log:
            if quick := log.overviewed(id):
                whole = log.entry(id)
                diffs = None if whole.diffs is None else []
                assert quick.entry == replace(whole, changes=[], diffs=diffs)
                assert quick.overview.completed(quick.entry) == whole
                served.add(user)
    return served


def stale(project, id):
    with project.open_log(checks_staleness=True) as log:
        return log.overviewed(id).entry.stale


@contextmanager
def counting_queries(project):
    statements = []

    def note(_connection, _cursor, statement, *_others):
        statements.append(statement)

    engine = project.store.database.dialect.engine
    sa.event.listen(engine, "before_cursor_execute", note)
    yield statements
    sa.event.remove(engine, "before_cursor_execute", note)


def test_only_those_who_see_every_value_and_object_get_the_overview(shop):
    stock(shop)
    hidden_value = propose(shop, "margin = c.margin + 1")
    leaving_the_grant = propose(shop, "region = 'US'")
    within_the_grant = propose(shop, "customer_id = 'acme'")
    assert served_by_overview(shop, hidden_value) == {None, "lee", "max"}
    assert served_by_overview(shop, leaving_the_grant) == {None, "lee", "max"}
    assert served_by_overview(shop, within_the_grant) == {*USERS}

    shop.approve(within_the_grant, anyway=True)
    assert served_by_overview(shop, within_the_grant) == {*USERS}
    change(shop, ["c-007"], region="US")
    assert served_by_overview(shop, within_the_grant) == {None, "lee", "max"}


def test_an_object_that_was_hidden_when_it_was_changed_stays_hidden(shop):
    stock(shop)
    change(shop, ["c-007"], region="US")
    id = shop.approve(propose(shop, "customer_id = 'acme'")).id
    change(shop, ["c-007"], region="EU")
    assert shop.as_user("ana").entry(id).counts == {"edit": 11}
    assert served_by_overview(shop, id) == {None, "lee", "max"}


def test_later_actions_make_it_stale_only_if_they_change_what_it_writes(shop):
    stock(shop)
    code = "for n in range(12): edits.objects.Contract.edit(f'c-{n:03}').margin = 50"
    id = apply(shop.as_user("lee"), code).id
    change(shop, ["c-001"], region="US")
    assert stale(shop, id) is None
    change(shop, ["c-002"], margin=77)
    assert "The margin of Contract 'c-002' is now" in stale(shop, id)
    change(shop, ["c-002"], margin=2)
    assert stale(shop, id) is None
    store_edits(shop, lambda _client, edits: edits.objects.Contract.delete("c-003"))
    assert "Contract 'c-003' was deleted" in stale(shop, id)
    change(shop, [f"c-{n:03}" for n in range(4, 12)], margin=-1)
    assert stale(shop, id).endswith("5 more objects may have changed.")


def test_a_later_change_to_what_it_read_makes_it_stale_too(shop):
    stock(shop)
    id = propose(shop, "customer_id = objects.Customer.get('acme').id")
    store_edits(shop, lambda _, edits: setattr(edits.objects.Customer.edit("acme"), "name", "A"))
    assert "What its code read has changed: Customer 'acme'" in stale(shop, id)
    assert served_by_overview(shop, id) == {*USERS}


def test_a_refreshed_proposal_is_not_compared_with_changes_that_are_hidden(shop):
    stock(shop)
    code = """
    for c in objects.Contract.iterate():
        contract = edits.objects.Contract.edit(c)
        contract.customer_id = "acme"
        if c.margin == 3:
            contract.region = "US"
    """
    old = apply(shop.as_user("lee"), code).id
    change(shop, ["c-003"], margin=4)
    new = shop.refresh(old).id
    assert [each.kind for each in shop.as_user("ana").entry(new).differences] == ["added"]
    assert served_by_overview(shop, new) == {None, "lee", "max"}


def test_a_diff_that_quotes_a_hidden_file_is_not_served_from_the_overview(shop):
    stock(shop)
    secret = shop.client.ontology.media.upload_media(b"the secret\n", "terms.txt")
    change(shop, ["c-011"], region="US", file=secret)
    code = """
    text = objects.Contract.get("c-011").file.get_media_content().read()
    edits.objects.Contract.edit("c-000").file = client.ontology.media.upload_media(
        text.replace(b"secret", b"public"), "terms.txt"
    )
    for n in range(11):
        edits.objects.Contract.edit(f"c-{n:03}").customer_id = "acme"
    """
    id = shop.approve(apply(shop.as_user("lee"), code).id).id
    assert shop.entry(id).diffs[0].derived_from
    assert shop.as_user("ana").entry(id).counts == {"edit": 11}
    assert shop.as_user("ana").log.overviewed(id) is None
    assert shop.as_user("max").log.overviewed(id).entry.file_count == 1
    assert shop.history()[0].file_count == 1


def test_a_batch_is_read_in_a_few_queries_and_its_overview_follows_each_decision(shop):
    stock(shop)
    id = propose_batch(shop)
    first, *_ = find_batch(shop.store.database, id).waiting()
    assert shop.log.overviewed(id).entry.counts == {"edit": 12}

    shop.reject(first, "Not this one.")
    assert shop.log.overviewed(id) is None
    assert shop.log.brief(id).counts == {"edit": 11}

    shop.as_user("max").approve(id)
    assert served_by_overview(shop, id) == {None, "lee", "max"}
    assert shop.log.brief(id).status == "applied"
    for user in ("max", "ana"):
        with counting_queries(shop) as statements, shop.as_user(user).open_log() as log:
            entry, _parts = log.entry_and_parts(id)
        assert (entry is None) == (user == "ana")
        assert len(statements) < 12


def test_a_batch_with_failures_has_an_overview_until_it_is_resumed(tmp_path):
    with Project.open(copy_project("shop", tmp_path)) as project:
        stock(project)
        change(project, ["c-007"], margin=None)
        contracts = project.client.ontology.objects.Contract
        id = project.apply_each("raise_margin", "contract", contracts).id
        assert project.log.overviewed(id).entry.counts == {"edit": 11}

        change(project, ["c-007"], margin=1)
        with project.store.snapshot() as snapshot:
            seen = unfinished(snapshot, id)
        project.apply_each("raise_margin", "contract", contracts)
        store_overview(project.store.database, id, OverviewRecord("made", "too", "late", ""), seen)
        assert project.log.overviewed(id).entry.counts == {"edit": 12}


def test_an_overview_that_is_outdated_or_pruned_is_not_used(shop):
    stock(shop)
    id = propose(shop, "margin = c.margin + 1")
    with shop.store.database.autocommit() as connection:
        connection.execute(overviews.update().values(version=0))
    assert shop.log.overviewed(id) is None

    shop.reject(id, "No.")
    assert shop.log.overviewed(id).entry.reason == "No."
    prune(shop.store, datetime.now(UTC), preview=False)
    with shop.store.database.reading() as connection:
        assert connection.execute(overviews.select()).all() == []


@pytest.mark.parametrize("part", ["facts", "review", "objects", "rest"])
def test_a_damaged_overview_is_not_believed_and_is_stored_again(shop, part):
    stock(shop)
    id = propose(shop, "margin = c.margin + 1")
    change(shop, ["c-002"], margin=77)
    with shop.store.database.autocommit() as connection:
        connection.execute(overviews.update().values({part: "{}"}))
    with shop.open_log(checks_staleness=True) as log:
        assert "c-002" in log.brief(id).stale
    assert not has_overview(shop.store.live, id)
    restore_overview(shop.store, id)
    assert has_overview(shop.store.live, id)


def test_a_failure_to_store_an_overview_fails_no_action(shop, monkeypatch):
    def fail(*_arguments):
        raise OSError("The disk is full.")

    monkeypatch.setattr("functions.actions.overviews.store_overview", fail)
    stock(shop)
    id = shop.approve(propose(shop, "margin = c.margin + 1")).id
    assert shop.log.overviewed(id) is None
    assert shop.log.brief(id).status == "applied"


def test_a_migration_drops_the_overviews(tmp_path):
    folder = copy_project("shop", tmp_path, SETTINGS)
    with Project.open(folder) as project:
        stock(project)
        id = project.approve(propose(project, "margin = c.margin + 1")).id
        assert project.log.overviewed(id)
    objects = folder / "objects.py"
    objects.write_text(objects.read_text().replace("margin", "profit"))
    command("-C", folder, "migrate", "--rename", "Contract.margin=profit")
    with Project.open(folder) as project:
        assert overview_part(project.store.live, id, "facts") is None
