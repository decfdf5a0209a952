"""One action for each of many objects."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from functions import Project, documents
from helpers import ONTOFN, command, copy_project, plain_sql, sqlite_only
from network import eventually
from office_files import contract
from ontology import OntologyError
from ontology.maintenance.prune import prune
from stocking import STAFF, counts, restock


@pytest.fixture(scope="module")
def opened(tmp_path_factory, new_database):
    settings = f'database = "{new_database()}"\n{STAFF}[actions.reword]\napprovers = ["chief"]'
    with Project.open(copy_project("stock", tmp_path_factory.mktemp("stock"), settings)) as project:
        yield project


@pytest.fixture
def stock(opened):
    return restock(opened)


def items(project, below=60):
    every = project.client.ontology.objects.Item
    return every.where(project.catalog.schema.types["Item"].cls.object_type.id < below)


def test_each_object_is_its_own_action_as_the_user_and_workers_are_shared(stock):
    seen = []
    receipt = stock.as_user("cy").apply_each(
        "add", "item", items(stock), {"amount": 2}, workers=2, progress=lambda *x: seen.append(x)
    )
    assert receipt.status == "applied"
    assert receipt.counts == {"applied": 40}
    assert seen[-1] == (40, 40)
    assert counts(stock) == [2] * 40 + [0] * 20
    assert [each.user for each in stock.log.entries(99)] == ["cy"] * 40
    whole = stock.log.entry(receipt.id)
    assert len(whole.changes) == 40
    assert len({*whole.output.split()}) == 2


def test_failures_are_listed_and_only_they_are_tried_again(stock):
    plain_sql(stock, "UPDATE item SET note = 'refuse' WHERE id = 1")
    plain_sql(stock, "UPDATE item SET note = 'crash' WHERE id = 3")
    first = stock.apply_each("add", "item", items(stock, 6), workers=1)
    assert first.status == "incomplete"
    assert counts(stock)[:6] == [1, 0, 1, 0, 1, 1]
    assert first.failures[1] == "Not this one."
    assert "status 3" in first.failures[3]
    plain_sql(stock, "UPDATE item SET note = NULL")
    second = stock.apply_each("add", "item", items(stock, 6))
    assert second.id == first.id
    assert second.failures == {}
    assert counts(stock)[:6] == [1] * 6
    stock.apply_each("add", "item", items(stock, 6))
    assert counts(stock)[:6] == [2] * 6


def test_with_a_key_it_is_applied_once_even_by_two_at_a_time(stock):
    def run(_):
        return stock.apply_each("add", "item", items(stock, 12), idempotency_key="k").id

    with ThreadPoolExecutor() as pool:
        ids = {*pool.map(run, "ab"), run("later")}
    assert len(ids) == 1
    assert counts(stock)[:13] == [1] * 12 + [0]


def test_a_killed_batch_resumes_with_the_objects_that_it_began_with(stock):
    arguments = ["-C", stock.folder, "apply", "add", "pause=0.05", "--each", "item"]
    arguments += ["--where", "count=0", "--workers", "2"]
    with subprocess.Popen([ONTOFN, *arguments]) as process:
        eventually(lambda: sum(counts(stock)) > 3)
        process.kill()
    assert sum(counts(stock)) < 60
    plain_sql(stock, "INSERT INTO item (id, count) VALUES (60, 0)")
    result = command(*arguments)
    assert "60 applied" in result.stdout
    assert "60 of 60" in result.stderr
    assert counts(stock) == [1] * 60 + [0]


def test_a_whole_batch_is_undone_but_for_what_has_moved_on(stock):
    batch = stock.apply_each("add", "item", items(stock, 5))
    assert "3 of the batch's 5" in stock.preview_undo(batch.id).warnings[0]
    later = stock.apply("add", {"item": 2})
    result = command("-C", stock.folder, "--as", "jo", "undo", batch.id)
    assert result.exit_code == 1
    assert later.id in result.stdout
    stock.approve(stock.log.proposals()[0].id)
    assert counts(stock)[:5] == [0, 0, 2, 0, 0]
    for id in (later.id, batch.id):
        assert stock.approve(stock.as_user("jo").undo(id).id).status == "applied"
    assert counts(stock)[:5] == [0] * 5


def with_files(stock):
    file = stock.store.stage(contract(), "terms.docx").file
    plain_sql(stock, f"UPDATE item SET file = '{json.dumps(vars(file))}'")
    return stock


def reword(stock, **options):
    words = {"old": "Signed", "new": "Sealed"}
    return stock.as_user("jo").apply_each("reword", "item", items(stock, 4), words, **options)


def sealed(stock):
    return ["Sealed" in documents.text(each.file) for each in items(stock, 4)]


def test_one_that_needs_approval_is_reviewed_whole(stock):
    batch, kim = reword(with_files(stock)), stock.as_user("kim")
    [entry] = kim.log.proposals()
    assert batch.status == "proposed"
    assert entry.id == batch.id
    assert len(entry.diffs) == 4
    for user, message in (("jo", "their own"), ("cy", "not permitted")):
        with pytest.raises(OntologyError, match=message):
            stock.as_user(user).approve(batch.id)
    stock.apply("add", {"item": 0})
    assert kim.approve(batch.id).failures.keys() == {0}
    assert sealed(stock) == [False, True, True, True]
    assert len(kim.log.entry(batch.id).changes) == 1
    assert kim.approve(batch.id, anyway=True).status == "applied"
    assert kim.log.proposals() == []
    undo = stock.as_user("jo").undo(batch.id)
    assert undo.status == "proposed"
    assert sealed(stock) == [True] * 4
    assert kim.approve(undo.id).status == "applied"
    assert sealed(stock) == [False] * 4


def test_one_that_has_not_ended_cannot_be_approved(stock):
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reword(with_files(stock), progress=interrupt)
    [(id,)] = plain_sql(stock, "SELECT id FROM ontofn_batches")
    assert stock.log.proposals() == []
    with pytest.raises(OntologyError, match="has not ended"):
        stock.approve(id)
    stock.reject(reword(stock).id, "No.")
    assert stock.log.entry(id).reason == "No."
    assert sealed(stock) == [False] * 4


@sqlite_only
def test_a_preview_shows_a_sample_and_starts_nothing(stock):
    result = command("-C", stock.folder, "apply", "add", "--each", "item", "--preview")
    assert result.stdout.count("count: 0 -> 1") == 3
    assert "3 of 60 objects" in result.stdout
    assert sum(counts(stock)) == 0
    assert plain_sql(stock, "SELECT * FROM ontofn_batches") == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("add --each iten", "Did you mean 'item'"),
        ("add --each amount", "Those that do: item"),
        ("add --each item item=1", "leave item out"),
        ("add --each item amont=1", "Did you mean 'amount'"),
        ("add --each item --where cuont=1", "Did you mean 'count'"),
        ("reword --each item old=a", "also needs new"),
        ("add item=1 --workers 2", "go with --each"),
    ],
)
@sqlite_only
def test_a_mistake_is_refused_before_the_first_object(stock, arguments, message):
    assert message in command("-C", stock.folder, "apply", *arguments.split()).stderr
    assert plain_sql(stock, "SELECT * FROM ontofn_batches") == []


def test_a_key_is_for_one_batch_and_a_shared_mistake_stops_it(stock):
    stock.apply_each("add", "item", items(stock, 2), idempotency_key="k")
    with pytest.raises(OntologyError, match="Use a new key"):
        stock.apply_each("add", "item", items(stock, 2), {"amount": 1}, idempotency_key="k")
    with pytest.raises(OntologyError, match="amount"):
        stock.apply_each("add", "item", items(stock), {"amount": "x"})
    assert sum(counts(stock)) == 2


def test_one_that_is_undone_midway_takes_no_more_objects(stock):
    def undo(done, total):
        if done == 25:
            [(id,)] = plain_sql(stock, "SELECT id FROM ontofn_batches")
            stock.approve(stock.as_user("jo").undo(id).id)

    slowly = {"pause": 0.03}
    batch = stock.apply_each("add", "item", items(stock), slowly, workers=1, progress=undo)
    assert batch.status == "incomplete"
    assert sum(counts(stock)) == 0


def test_a_user_who_sees_a_part_decides_nothing_and_a_prune_keeps_it_whole(stock):
    batch = stock.apply_each("add", "item", items(stock, 41))
    with pytest.raises(OntologyError, match="objects that you cannot see"):
        stock.as_user("cy").undo(batch.id)
    latest = stock.log.entries(1)[0].at
    assert prune(stock.store, latest, preview=False).actions == 0
    assert prune(stock.store, datetime.now(UTC), preview=False).actions == 41
    assert plain_sql(stock, "SELECT * FROM ontofn_batch_items") == []
