"""What queries mean, worked out by loops over dicts. It shares no code with the compiler."""

import math
import operator
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from itertools import groupby


def comparable(value):
    """Return what a value sorts by, which for an enum is its name."""
    return getattr(value, "name", value)


def words(text):
    return ["".join(run).lower() for is_word, run in groupby(text, str.isalnum) if is_word]


def matches(book, test, books, topics):
    """Return whether a book is in the object set that `test` describes."""
    match test:
        case ("and" | "intersect", left, right):
            return all(matches(book, side, books, topics) for side in (left, right))
        case ("or" | "union", left, right):
            return any(matches(book, side, books, topics) for side in (left, right))
        case ("subtract", left, right):
            return matches(book, ("and", left, ("not", right)), books, topics)
        case ("not", inner):
            return not matches(book, inner, books, topics)
        case ("around", link, inner):
            sources = [each for each in books if matches(each, inner, books, topics)]
            return any(leads_to(source, link, book, topics) for source in sources)
        case (method, name, operand):
            return passes(book[name], method, operand)


def leads_to(source, link, book, topics):
    """Return whether following a link from `source` reaches `book`."""
    if link == "topics":  # And back again.
        return bool(topics[source["id"]] & topics[book["id"]])
    first, second = (source, book) if link == "sequels" else (book, source)
    return second["sequel_to_id"] == first["id"]


def passes(value, method, operand):
    """Return whether a property's value passes one comparison."""
    if method in ("is_null", "ne"):
        return value is None or (method == "ne" and value != operand)
    if value is None:
        return False
    if method in ("in_", "contains"):
        return value in operand if method == "in_" else operand in value
    if hasattr(operator, method):
        return getattr(operator, method)(comparable(value), comparable(operand))
    return (
        value.startswith(operand) if isinstance(operand, str) else has_words(value, method, operand)
    )


def has_words(text, method, terms):
    found, wanted = words(text), words(" ".join(terms))
    if not wanted:
        return False
    if method in ("contains_any_term", "contains_all_terms"):
        return (any if "any" in method else all)(word in found for word in wanted)
    phrase = " " + " ".join(wanted) + ("" if method == "starts_with" else " ")
    return phrase in f" {' '.join(found)} "


def in_order(books, order):
    books = sorted(books, key=lambda book: book["id"])
    for name, direction in reversed(order):
        known = [book for book in books if book[name] is not None]
        known.sort(key=lambda book: comparable(book[name]), reverse=direction == "desc")
        books = known + [book for book in books if book[name] is None]
    return books


def metric(books, measure, name):
    values = [book[name] for book in books if book[name] is not None]
    if measure == "exact_distinct":
        return len(set(values))
    if not values:
        return None
    total = sum(map(Fraction, values))
    return float(
        {"sum": total, "avg": total / len(values), "min": min(values), "max": max(values)}[measure]
    )


def groups_of(value, method, argument):
    """Return the groups that a value falls in, as a response names them."""
    if value is None:
        return []
    if method == "exact":
        return [reported(value)]
    if method == "ranges":
        return [(reported(a), reported(b)) for a, b in argument if a <= value < b]
    if method == "fixed_width":
        return [math.floor(Fraction(value) / argument) * argument]
    is_time = isinstance(value, datetime)
    day = value.date() if is_time else value
    start = {
        "by_days": day - timedelta((day - datetime(1970, 1, 1).date()).days % argument),
        "by_weeks": day - timedelta(day.isoweekday() - 1),
        "by_months": day.replace(day=1),
        "by_quarters": day.replace(month=max(m for m in (1, 4, 7, 10) if m <= day.month), day=1),
        "by_years": day.replace(month=1, day=1),
    }[method]
    return [
        reported(datetime(start.year, start.month, start.day, tzinfo=UTC) if is_time else start)
    ]


def reported(value):
    """Return a value as an aggregation's response spells it."""
    if hasattr(value, "isoformat"):
        return value.isoformat().replace("+00:00", "Z")
    return getattr(value, "value", value)
