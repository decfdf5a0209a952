import operator
from functools import reduce

import pytest

from helpers import apply, execute, keys
from ontology import OntologyError


@pytest.fixture
def contracts(shop):
    return shop.client.ontology.objects.Contract


@pytest.fixture
def p(shop):
    from ontology_sdk.ontology.objects import Contract

    return Contract.object_type


def test_get_take_and_iterate(contracts, p):
    assert contracts.get("c-2").region == "US"
    assert contracts.get("none") is None
    assert contracts.where(p.region == "EU").get("c-2") is None
    assert keys(contracts.take(num_items=2)) == ["c-1", "c-2"]
    assert keys(contracts.iterate()) == keys(contracts) == ["c-1", "c-2", "c-3"]


def test_decimals_compare_as_numbers(contracts, p):
    assert keys(contracts.where(p.margin > 9.75)) == ["c-2"]
    assert keys(contracts.where(p.margin == "9.500")) == ["c-1"]
    assert keys(contracts.where(p.margin.in_(["9.50", 3]))) == ["c-1"]


def test_a_negation_includes_nulls(contracts, p):
    assert keys(contracts.where(p.margin != 9.5)) == ["c-2", "c-3"]
    assert keys(contracts.where(~((p.margin < 10) | (p.margin > 10)))) == ["c-3"]
    assert keys(contracts.where(p.margin == None)) == ["c-3"]  # noqa: E711


def test_set_algebra(contracts, p):
    european, priced = contracts.where(p.region == "EU"), contracts.where(p.margin > 0)
    assert keys(european.union(priced)) == ["c-1", "c-2", "c-3"]
    assert keys(european.intersect(priced)) == ["c-1"]
    assert keys(european.subtract(priced)) == ["c-3"]
    assert keys(european.subtract(contracts)) == keys(contracts.where(p.id.in_([]))) == []


def test_thousands_of_filters_can_be_folded(contracts, p):
    anything = reduce(operator.or_, [p.id == f"c-{n}" for n in range(3, 3000)])
    assert keys(contracts.where(anything)) == ["c-3"]


def test_text_stays_text(contracts, p):
    assert keys(contracts.where(p.region == "' OR 1=1 --")) == []


@pytest.mark.parametrize(
    ("expression", "mend"),
    [
        ("contracts.where(p.region == 'EU' and p.margin > 1)", "Combine filters with &"),
        ("contracts.where(p.margin > 1 & p.region == 'EU')", "in brackets"),
        ("contracts.where(p.regoin == 'EU')", "Did you mean 'region'"),
        ("contracts.where(p.region == 5)", "Contract.region is str"),
        ("contracts.where(p.region is None)", "is_null"),
        ("contracts.where(p.file == 'x')", "cannot be compared"),
        ("contracts.where(p.id.in_('c-1'))", "takes a list"),
        ("contracts.union(objects.Customer)", "combines only with another"),
        ("objects.Customer.where(p.id == 'c-1').take(1)", "or grouped by Contract.id"),
        ("objects.Contrct", "Did you mean 'Contract'"),
        ("contracts.order_by(p.region)", r"\.asc\(\)"),
        ("contracts.group_by(p.region)", r"\.exact\(\)"),
        ("contracts.count() > 1", r"\.compute\(\)"),
        ("contracts.sum(p.region).compute()", "needs a number"),
        ("contracts.nearest_neighbors(query='x')", "Vector search is not supported"),
        ("p.derived", "derived property is not supported"),
        ("contracts.take(-1)", "must be an integer of at least 0"),
        ("contracts.edit", r"edits\(\)\.objects\.Contract"),
    ],
)
def test_a_mistaken_query_says_how_to_mend_it(shop, contracts, p, expression, mend):
    with pytest.raises(OntologyError, match=mend):
        eval(expression, {"contracts": contracts, "p": p, "objects": shop.client.ontology.objects})


def test_long_nested_and_abandoned_iterations_cross_the_pipe(shop):
    apply(shop, "for n in range(4000): edits.objects.SampleValue.create(n)")
    code = """
        values = client.ontology.objects.SampleValue
        for _ in range(120):
            next(values.iterate())
        pairs = zip(values, values.where(SampleValue.object_type.id >= 1))
        print(sum(b.id - a.id for a, b in pairs), len(list(values)))
    """
    assert execute(shop, code) == "3999 4000\n"


def test_in_takes_a_hundred_thousand_values(shop):
    code = """
        p, objects = Contract.object_type, client.ontology.objects
        wanted = [f"c-{n}" for n in range(2, 100_002)]
        print(objects.Contract.where(p.id.in_(wanted)).count().compute())
        print(objects.SampleValue.where(SampleValue.real.is_member_of(np.arange(1e5))).take(1))
    """
    assert execute(shop, code) == "2.0\n[]\n"


def test_pages_stay_in_step_while_the_data_changes(shop, contracts, p):
    ordered = contracts.order_by(p.region.desc())
    first = ordered.page(2, properties=[p.margin])
    apply(
        shop, "edits.objects.Contract.delete('c-2'); edits.objects.Contract.create('a', region='Z')"
    )
    second = ordered.page(2, first.next_page_token)
    assert keys(first.data) == ["c-2", "c-1"]
    assert keys(second.data) == ["c-3"]
    assert second.next_page_token is None
    for token in (first.next_page_token, "nonsense"):
        with pytest.raises(OntologyError, match="page token"):
            contracts.page(2, token)


def test_properties_loads_only_those(contracts, p):
    loaded = contracts.get("c-1", properties=[p.region], include_rid=True)
    assert vars(loaded) == {"id": "c-1", "region": "EU"}
    assert loaded.margin is None
    assert loaded.customer().name == "Acme"
    assert loaded.rid.startswith("ri.phonograph2-objects.main.object.")


def test_a_grouped_result_has_foundrys_shape(contracts, p):
    grouped = contracts.group_by(p.customer_id.exact()).group_by(
        p.margin.ranges({(0, 10), (10, 20)})
    )
    response = grouped.aggregate({"total": p.margin.sum()}).compute()
    assert response.to_dict()["data"][0] == {
        "group": {"customerId": "acme", "margin": {"startValue": 0, "endValue": 10}},
        "metrics": [{"name": "total", "value": 9.5}],
    }
    assert len(response.data) == 2
    assert response.accuracy == "ACCURATE"
    assert response.excluded_items is None


def test_groups_past_the_maximum_are_counted_as_excluded(contracts, p):
    response = contracts.group_by(p.region.exact(max_group_count=1)).count().compute()
    assert [each.group for each in response.data] == [{"region": "EU"}]
    assert response.excluded_items == 1
    with_nulls = contracts.group_by(p.customer_id.exact(include_null_values=True)).count().compute()
    assert [each.group["customerId"] for each in with_nulls.data] == ["acme", None]


def test_decimals_sum_exactly(shop):
    apply(
        shop,
        "for x in '1e20', '0.1', '0.2', '-1e20': edits.objects.SampleValue.create(exact=x)",
    )
    code = "print(client.ontology.objects.SampleValue.sum(SampleValue.object_type.exact).compute())"
    assert execute(shop, code) == "0.3\n"


@pytest.mark.parametrize("rows", [0, 2])
def test_a_dataframe_takes_its_dtypes_from_the_schema(shop, rows):
    values = (
        "whole=2**60 + 1, exact='1.10', flag=True, day='2026-01-31', moment='2026-01-31T09:00+02'"
    )
    if rows:
        apply(
            shop,
            f"edits.objects.SampleValue.create(1, {values}); edits.objects.SampleValue.create(2)",
        )
    frame = shop.client.ontology.objects.SampleValue.to_dataframe()
    assert frame.dtypes.astype(str).to_dict() == {
        "id": "int64",
        "text": "str",
        "code": "str",
        "whole": "Int64",
        "real": "float64",
        "exact": "object",
        "money": "object",
        "flag": "boolean",
        "day": "datetime64[s]",
        "moment": "datetime64[us, UTC]",
    }
    assert len(frame) == rows
    if rows:
        first = [str(frame[name][0]) for name in ("whole", "exact", "day", "moment")]
        assert first == [str(2**60 + 1), "1.10", "2026-01-31 00:00:00", "2026-01-31 07:00:00+00:00"]
        assert frame.drop(columns="id").iloc[1].isna().all()
