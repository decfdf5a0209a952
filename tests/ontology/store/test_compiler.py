"""Random data and random queries: each database must agree with a naive evaluator."""

import operator
from collections import defaultdict
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import naive
from helpers import empty, keys, store_edits
from ontology.query.in_memory import holds

TEXT = st.lists(
    st.sampled_from(
        [
            "a",
            "A",
            "ab",
            "b",
            "é",
            "É",
            "Z",
            "1",
            "日",
            " ",
            " ",
            "-",
            "%",
            "_",
            "'",
            "—",
            "\\",
            "😀",
        ]
    ),
    max_size=5,
).map("".join)
DECIMALS = st.sampled_from(
    ["-1.5", "0", "0.10", "0.1", "9", "10", "10.00", "99.999999999999999999"]
).map(Decimal)
DAYS = st.sampled_from([(1969, 12, 31), (2024, 2, 29), (2025, 12, 31), (2026, 1, 1), (2026, 5, 17)])
MOMENTS = st.builds(
    lambda day, time: datetime(*day, *time, tzinfo=UTC),
    DAYS,
    st.sampled_from([(0, 0, 0, 0), (0, 0, 0, 1), (23, 30, 0, 0)]),
)
SCALARS = {
    "title": TEXT,
    "copies": st.sampled_from([-7, 0, 1, 2, 10, 2**53 + 1, 2**63 - 1]),
    "weight": st.sampled_from([-2.5, 0.0, 0.1, 0.1 + 0.2, 0.3, 7.0]),
    "list_price": DECIMALS,
    "in_print": st.booleans(),
    "published": DAYS.map(lambda day: date(*day)),
    "added": MOMENTS,
    "language": st.sampled_from(["en", "fr"]),
}
ELEMENTS = {"tags": TEXT, "prices": DECIMALS, "loans": MOMENTS}
NUMBERS = st.sampled_from(["copies", "weight", "list_price"])
BOOK = st.fixed_dictionaries(
    {name: st.none() | values for name, values in SCALARS.items()}
    | {name: st.none() | st.lists(values, max_size=3) for name, values in ELEMENTS.items()}
    | {"sequel_to_id": st.none() | st.integers(0, 3), "topics": st.sets(st.sampled_from("xyz"))}
)
BOOKS = st.lists(BOOK, min_size=4, max_size=9)


def choices(methods, name, operand):
    return st.tuples(st.sampled_from(methods.split()), st.just(name), operand)


WORD_FILTERS = "contains_any_term contains_all_terms contains_all_terms_in_order starts_with"
FILTERS = st.recursive(
    st.one_of(
        *(choices("eq ne lt le gt ge is_null", name, values) for name, values in SCALARS.items()),
        *(choices("in_", name, st.lists(values, max_size=3)) for name, values in SCALARS.items()),
        *(choices("contains is_null", name, values) for name, values in ELEMENTS.items()),
        choices("starts_with", "title", TEXT),
        *[choices(WORD_FILTERS, "title", st.lists(TEXT, max_size=2)) for _ in range(4)],
    ),
    lambda inner: (
        st.tuples(st.sampled_from(["and", "or"]), inner, inner) | st.tuples(st.just("not"), inner)
    ),
    max_leaves=3,
)
SETS = st.recursive(
    FILTERS,
    lambda inner: (
        st.tuples(st.sampled_from(["union", "intersect", "subtract"]), inner, inner)
        | st.tuples(st.just("around"), st.sampled_from(["sequels", "sequel_to", "topics"]), inner)
    ),
    max_leaves=3,
)
ORDERS = st.lists(
    st.tuples(st.sampled_from(list(SCALARS)), st.sampled_from(["asc", "desc"])), max_size=2
)
METRICS = st.tuples(st.sampled_from(["sum", "avg", "min", "max", "exact_distinct"]), NUMBERS)
GROUPINGS = st.one_of(
    *(choices("exact", name, st.none()) for name in SCALARS),
    *(
        choices("ranges", n, st.sets(st.tuples(SCALARS[n], SCALARS[n]), min_size=1, max_size=3))
        for n in ("copies", "list_price", "added")
    ),
    *(
        choices("fixed_width", name, st.sampled_from([1, 5]))
        for name in ("copies", "weight", "list_price")
    ),
    *(choices("by_days", name, st.sampled_from([1, 10])) for name in ("published", "added")),
    *(
        choices("by_weeks by_months by_quarters by_years", n, st.just(1))
        for n in ("published", "added")
    ),
)


def stock(project, generated):
    """Store the books. Returns them as dicts, and the topics of each."""
    books = [{**book, "id": key} for key, book in enumerate(generated)]
    topics = {book["id"]: book.pop("topics") for book in books}

    def create(_client, edits):
        for name in "xyz":
            edits.objects.Topic.create(name)
        for book in books:
            created = edits.objects.Book.create(**book)
            for name in topics[book["id"]]:
                created.topics.add(name)

    empty(project)
    store_edits(project, create)
    return books, topics


def predicate(test, p):
    match test:
        case ("and" | "or" as name, left, right):
            return getattr(operator, f"{name}_")(predicate(left, p), predicate(right, p))
        case ("not", inner):
            return ~predicate(inner, p)
        case ("is_null", name, _):
            return getattr(p, name).is_null()
        case (method, name, operand):
            subject = getattr(p, name)
            return getattr(subject, f"__{method}__" if len(method) == 2 else method)(operand)


def object_set(test, everything, p):
    match test:
        case ("union" | "intersect" | "subtract" as name, left, right):
            return getattr(object_set(left, everything, p), name)(object_set(right, everything, p))
        case ("around", link, inner):
            reached = object_set(inner, everything, p).search_around(link)
            return reached.search_around_books() if link == "topics" else reached
    return everything.where(predicate(test, p))


def queried(project, test):
    from ontology_sdk.ontology.objects import Book

    return object_set(
        test, project.client.ontology.objects.Book, Book.object_type
    ), Book.object_type


@settings(max_examples=60)
@given(BOOKS, st.lists(st.tuples(SETS, ORDERS, st.integers(1, 3)), min_size=8, max_size=8))
def test_filters_order_and_pages(empty_library, generated, queries):
    books, topics = stock(empty_library, generated)
    assert [
        {name: getattr(each, name) for name in books[0]}
        for each in empty_library.client.ontology.objects.Book
    ] == books
    for test, order, size in queries:
        found, p = queried(empty_library, test)
        for name, direction in order:
            found = found.order_by(getattr(getattr(p, name), direction)())
        kept = [book for book in books if naive.matches(book, test, books, topics)]
        expected = [book["id"] for book in naive.in_order(kept, order)]
        assert keys(found) == expected
        page = found.page(size)
        paged = keys(page.data)
        while page.next_page_token:
            paged += keys((page := found.page(size, page.next_page_token)).data)
        assert paged == expected


@settings(max_examples=40)
@given(BOOKS, st.lists(st.tuples(FILTERS, METRICS, GROUPINGS), min_size=8, max_size=8))
def test_aggregations(empty_library, generated, queries):
    books, topics = stock(empty_library, generated)
    for test, (measure, measured), (method, name, argument) in queries:
        found, p = queried(empty_library, ("not", test))
        kept = [book for book in books if not naive.matches(book, test, books, topics)]
        assert found.count().compute() == len(kept)
        overall = getattr(found, measure)(getattr(p, measured)).compute()
        assert overall == pytest.approx(naive.metric(kept, measure, measured))
        members = defaultdict(list)
        for book in kept:
            for group in naive.groups_of(book[name], method, argument):
                members[group].append(book)
        grouped = found.group_by(getattr(getattr(p, name), method)(argument))
        figures = {}
        for item in getattr(grouped, measure)(getattr(p, measured)).compute().data:
            [group] = item.group.values()
            figures[tuple(group.values()) if method == "ranges" else group] = item.metrics[0].value
        expected = {group: naive.metric(each, measure, measured) for group, each in members.items()}
        assert figures == pytest.approx(expected)


@settings(max_examples=20)
@given(BOOKS, st.lists(FILTERS, min_size=10, max_size=10))
def test_values_outside_the_database_are_judged_as_it_would(empty_library, generated, tests):
    stock(empty_library, generated)
    books = empty_library.client.ontology.objects.Book
    for test in tests:
        condition = predicate(test, books._type.cls.object_type)
        assert [each for each in books if holds(condition, vars(each))] == [*books.where(condition)]
