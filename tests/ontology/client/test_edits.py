from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from helpers import apply, keys, preview
from ontology import OntologyError


def summary(result):
    return [(each.kind, each.type, each.key, each.before, each.after) for each in result.changes]


def everything(project):
    objects = project.client.ontology.objects
    return [vars(each) for name in dir(objects) for each in getattr(objects, name)]


def test_edits_collapse_to_one_for_each_object(shop):
    edits = shop.client.ontology.edits()
    contracts = edits.objects.Contract
    contracts.create(id="new", region="EU").customer_id = "acme"
    contracts.edit("c-1").region = "UK"
    contracts.edit("c-1").margin = None
    contracts.edit("c-2").region = "UK"
    contracts.delete("c-2")
    contracts.delete(contracts.create("brief", region="EU"))
    assert [
        (type(edit).__name__, edit.locator.primary_key, getattr(edit, "fields", None))
        for edit in edits.get_edits()
    ] == [
        ("AddObject", "new", {"region": "EU", "customerId": "acme"}),
        ("ModifyObject", "c-1", {"region": "UK", "margin": None}),
        ("DeleteObject", "c-2", None),
    ]


def test_an_editable_reads_its_own_changes(shop):
    original = shop.client.ontology.objects.Contract.get("c-1")
    editable = shop.client.ontology.edits().objects.Contract.edit("c-1")
    editable.region = "UK"
    assert editable.region == "UK"
    assert editable.margin == Decimal("9.5")
    assert original.region == "EU"


def test_a_plan_holds_only_what_changes(shop):
    plan = preview(shop, "c = edits.objects.Contract.edit('c-1'); c.region = 'UK'; c.margin = 9.5")
    assert summary(plan) == [("edit", "Contract", "c-1", {"region": "EU"}, {"region": "UK"})]
    assert shop.client.ontology.objects.Contract.get("c-1").region == "EU"


@pytest.mark.parametrize("code", ["pass", "edits.objects.Contract.edit('c-1').region = 'EU'"])
def test_no_change_is_unchanged(shop, code):
    receipt = apply(shop, code)
    assert receipt.status == "unchanged"
    assert receipt.id is None
    assert receipt.changes == []


def test_a_plan_spells_out_defaults_and_commit_writes_those(shop):
    plan = preview(shop, "edits.objects.Clause.create(1, contract_id='c-1')")
    planned = plan.changes[0].after
    assert planned["status"] == "draft"
    assert planned["weight"] == 7
    assert abs(planned["added"] - datetime.now(UTC)) < timedelta(minutes=5)
    shop.commit(plan)
    assert vars(shop.client.ontology.objects.Clause.get(1)) == planned
    receipt = apply(shop, "edits.objects.Clause.edit(1).weight = 8")
    assert receipt.changes[0].after == {"weight": 8, "status": "revised"}


def test_a_plan_spells_out_cascades(shop):
    apply(
        shop,
        """
        edits.objects.Clause.create(2, contract_id='c-2', parent_id=1)
        edits.objects.Clause.create(1, contract_id='c-1')
        edits.objects.Clause.create(3, contract_id='c-1')
        """,
    )
    code = "edits.objects.Contract.delete('c-1'); edits.objects.Clause.edit(3).contract_id = 'c-3'"
    changes = {(each.kind, each.key): each.after for each in apply(shop, code).changes}
    assert changes == {
        ("delete", "c-1"): None,
        ("delete", 1): None,
        ("edit", 2): {"parent_id": None, "status": "revised"},
        ("edit", 3): {"contract_id": "c-3", "status": "revised"},
    }
    assert keys(shop.client.ontology.objects.Clause) == [2, 3]


def test_objects_that_refer_to_each_other_are_created_and_deleted_together(shop):
    apply(shop, "for n in 1, 2: edits.objects.Clause.create(n, contract_id='c-1', parent_id=3 - n)")
    assert [each.parent_id for each in shop.client.ontology.objects.Clause] == [2, 1]
    apply(shop, "for n in 1, 2: edits.objects.Clause.delete(n)")
    assert keys(shop.client.ontology.objects.Clause) == []


def test_a_unique_value_can_pass_to_another_object(shop):
    apply(
        shop,
        "edits.objects.Customer.create('new', name='Bolt'); edits.objects.Customer.delete('bolt')",
    )
    assert shop.client.ontology.objects.Customer.get("new").name == "Bolt"


@pytest.mark.parametrize("go", [apply, preview])
@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("edits.objects.Contrat", "no object type 'Contrat'.*Did you mean 'Contract'"),
        ("edits.objects.Contract.edit('c-1').regon = 'x'", "Did you mean 'region'"),
        ("edits.objects.Contract.create('n', regon='x')", "Did you mean 'region'"),
        ("edits.objects.Contract.edit('c-1').region = None", "Contract.region is required"),
        ("edits.objects.Contract.edit('c-1').id = 'x'", "primary key, and cannot change"),
        ("edits.objects.Contract.edit('c-9').region = 'x'", "'c-9' does not exist.*create"),
        ("edits.objects.Contract.delete('c-9')", "'c-9' does not exist"),
        ("edits.objects.Contract.edit(objects.Contract.get('c-9'))", "None for a missing key"),
        ("edits.objects.Contract.edit(objects.Customer.get('acme'))", "type Contract or its key"),
        ("edits.objects.Contract.create(region='EU')", "needs its primary key"),
        ("edits.objects.Contract.create('c-1', region='EU')", "already exists. Use edit"),
        ("for _ in 1, 2: edits.objects.Contract.create('n', region='EU')", "duplicate key"),
        ("edits.objects.Contract.create('n')", "lacks the required region"),
        ("edits.objects.Contract.edit('c-1').customer_id = 'x'", "Customer 'x', which does not"),
        ("edits.objects.Customer.delete('acme')", "cannot be deleted.*'c-1', Contract 'c-2'"),
        ("edits.objects.Contract.edit('c-1').file = b'data'", "upload_media"),
        ("edits.objects.Customer.edit('bolt').name = 'Acme'", "Customer 'bolt'.*(?i:unique)"),
        ("edits.objects.Clause.create(1, contract_id='c-1', weight=0)", "weight_is_positive"),
        ("e = edits.objects.Contract; e.delete('c-1'); e.edit('c-1')", "is deleted by these"),
    ],
)
def test_a_bad_edit_is_explained_and_changes_nothing(shop, go, code, message):
    before = everything(shop)
    with pytest.raises(OntologyError, match=message) as failure:
        go(shop, f"print('begun'); edits.objects.Contract.edit('c-3').region = 'UK'\n{code}")
    assert "begun" in failure.value.output
    assert everything(shop) == before


def test_all_problems_are_reported_at_once(shop):
    with pytest.raises(OntologyError, match=r"(?s)12 problems.*and 2 more"):
        apply(shop, "for n in range(12): edits.objects.Contract.delete(str(n))")
