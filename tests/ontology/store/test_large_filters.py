"""Filters with many parts give the answers that their small equivalents do."""

import copy
import pickle
from functools import reduce
from operator import and_, or_

import pytest

from functions import Project
from helpers import apply, copy_project, execute, keys
from ontology.errors import LimitExceeded

STOCK = """
for n in range(1, 7):
    edits.objects.SampleValue.create(n, whole=n * 100, text=f"t{n}", exact=f"{n}.50", real=n / 10)
edits.objects.SampleValue.create(7)
for name in ("acme", "bolt", "core"):
    edits.objects.Customer.create(name, name=name)
    edits.objects.Contract.create(f"c-{name}", region="EU", customer_id=name)
"""
MANY = range(250)


@pytest.fixture(scope="module")
def project(tmp_path_factory, new_database):
    folder = copy_project("shop", tmp_path_factory.mktemp("shop"), f'database = "{new_database()}"')
    with Project.open(folder) as opened:
        apply(opened, STOCK)
        yield opened


@pytest.fixture
def samples(project):
    return project.client.ontology.objects.SampleValue


@pytest.fixture
def p(samples):
    return type(samples.get(1)).object_type


@pytest.mark.parametrize(
    ("join", "part", "expected"),
    [
        (or_, lambda p, n: p.whole == n, [1, 2]),
        (or_, lambda p, n: p.whole == n + 0.5, []),
        (or_, lambda p, n: p.exact == f"{n + 5}.5", [5, 6]),
        (or_, lambda p, n: p.real == n / 1000, [1, 2]),
        (or_, lambda p, n: p.whole.in_([n, n + 400]), [1, 2, 4, 5, 6]),
        (or_, lambda p, n: p.whole.in_([]), []),
        (or_, lambda p, n: p.whole != n, [1, 2, 3, 4, 5, 6, 7]),
        (or_, lambda p, n: p.whole > 450 + n, [5, 6]),
        (or_, lambda p, n: p.exact < f"1.{n + 600}", [1]),
        (or_, lambda p, n: p.text.starts_with(f"t{n + 5}"), [5, 6]),
        (or_, lambda p, n: p.whole.in_([n]) & (p.text == "t2"), [2]),
        (or_, lambda p, n: (p.whole == n) | (p.text == f"t{n + 6}"), [1, 2, 6]),
        (and_, lambda p, n: p.whole != n, [3, 4, 5, 6, 7]),
        (and_, lambda p, n: p.whole == 100 + n % 2 * 100, []),
        (and_, lambda p, n: ~(p.whole < n) & ~p.text.is_null(), [3, 4, 5, 6]),
    ],
)
def test_a_wide_filter_and_its_negation(samples, p, join, part, expected):
    wide = reduce(join, [part(p, n) for n in MANY])
    assert keys(samples.where(wide)) == expected
    assert keys(samples.where(~wide)) == [n for n in range(1, 8) if n not in expected]


def test_many_linked_sets_are_united_and_subtracted(project):
    objects = project.client.ontology.objects
    p = type(objects.Customer.get("acme")).object_type
    names = ["acme", *map(str, MANY), "core"]
    first, *others = (objects.Customer.where(p.id == x).search_around_contracts() for x in names)
    assert keys(first.union(*others)) == ["c-acme", "c-core"]
    assert keys(objects.Contract.subtract(*others)) == ["c-acme", "c-bolt"]


def test_extending_a_filter_leaves_it_as_it_was(samples, p):
    two = (p.id == 1) | (p.id == 2)
    assert keys(samples.where(two | (p.id == 3))) == [1, 2, 3]
    assert keys(samples.where((p.id == 4) | two)) == [1, 2, 4]
    assert keys(samples.where(two)) == [1, 2]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_filter_from_a_long_loop_can_be_copied(samples, p, clone):
    wide = reduce(or_, [p.whole == n for n in range(550, 2500)])
    assert keys(samples.where(clone(wide))) == [6]


def test_the_limit_is_20_000_parts(samples, p):
    largest = reduce(or_, [p.whole == n for n in range(19_998)])
    assert samples.where(largest).count().compute() == 6
    with pytest.raises(LimitExceeded, match="20,000 parts"):
        samples.where(largest | (p.id == 1)).count().compute()


def test_a_wide_filter_crosses_from_the_sandbox(project):
    code = """
    wide = SampleValue.whole == 0
    for n in range(350):
        wide |= SampleValue.whole == n
    print(client.ontology.objects.SampleValue.where(wide).count().compute())
    """
    assert execute(project, code) == "3.0\n"
