import itertools
import json
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
import sqlalchemy as sa

from helpers import apply, plain_sql, preview
from ontology import OntologyError
from ontology.errors import Conflict

BROAD_EDIT = """
    file = client.ontology.media.upload_media(b'brand new', 'new.txt')
    edits.objects.Contract.edit('c-1').file = file
    edits.objects.Contract.delete('c-3')
    edits.objects.Customer.create('new', name='New')
"""


def dump(project):
    tables = ["contract", "customer", "ontofn_blobs", "ontofn_actions", "ontofn_changes"]
    return [sorted(plain_sql(project, f"select * from {name}"), key=str) for name in tables]


def test_history_keeps_who_did_what_with_before_images(shop):
    receipt = shop.apply("move", {"contract": "c-1", "region": "UK"})
    query = f"""
        select action, parameters, output, kind, type, key, before, after
        from ontofn_actions join ontofn_changes on number = action_number where id = '{receipt.id}'
    """
    [(action, parameters, output, *change)] = plain_sql(shop, query)
    assert action == "move"
    assert output == "moving c-1\n"
    assert json.loads(parameters) == {"contract": "c-1", "region": "UK"}
    assert change == ["edit", "Contract", '"c-1"', '{"region":"EU"}', '{"region":"UK"}']


def test_a_failure_at_any_statement_of_a_commit_leaves_nothing(shop):
    plan, before = preview(shop, BROAD_EDIT), dump(shop)
    for failing in itertools.count():
        statements = itertools.count()

        def fail(_connection, _cursor, statement, *_, at=failing, seen=statements):
            if next(seen) == at:
                raise sa.exc.OperationalError(statement, None, OSError("disk I/O error"))

        sa.event.listen(sa.Engine, "before_cursor_execute", fail)
        try:
            shop.commit(plan)
            break
        except OntologyError:
            assert dump(shop) == before
        finally:
            sa.event.remove(sa.Engine, "before_cursor_execute", fail)
    assert failing > 8
    stored = shop.client.ontology.objects.Contract.get("c-1").file
    assert stored.get_media_content().read() == b"brand new"


def test_a_plan_whose_values_moved_is_refused(shop):
    plan = shop.preview("move", {"contract": "c-1", "region": "UK"})
    shop.apply("move", {"contract": "c-1", "region": "CH"})
    with pytest.raises(Conflict, match="region of Contract 'c-1' is now 'CH'"):
        shop.commit(plan)


def test_a_commit_never_cascades_beyond_its_plan(shop):
    plan = preview(shop, "edits.objects.Contract.delete('c-3')")
    apply(shop, "edits.objects.Clause.create(1, contract_id='c-3')")
    with pytest.raises(Conflict, match="Clause 1"):
        shop.commit(plan)


def test_concurrent_actions_lose_no_update(shop):
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda _: shop.apply("raise_margin", {"contract": "c-1"}), range(9)))
    assert shop.client.ontology.objects.Contract.get("c-1").margin == Decimal("18.5")


def test_a_run_reads_one_snapshot(make_project):
    project = make_project(
        "class Tally(ObjectType): id: Mapped[int] = mapped_column(primary_key=True)",
        """
        import os, sqlite3
        @function
        def around_a_write() -> list[int]:
            other = sqlite3.connect(os.path.join(os.path.dirname(__file__), "ontofn.db"))
            with other:
                other.execute("insert into tally values (1)")
            other.close()
            return [each.id for each in FoundryClient().ontology.objects.Tally]
        """,
        "[functions.around_a_write]\nsandbox = false",
    )
    assert project.call("around_a_write") == []
    assert project.client.ontology.objects.Tally.get(1) is not None
