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
        ("contracts.take(-1)", "needs a number"),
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
