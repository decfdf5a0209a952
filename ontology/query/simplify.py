"""Rewrites a large filter as a smaller one that matches the same objects."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ontology.query.predicates import And, Compare, In, Not, Or, Predicate, Reached


def simplified(predicate: Predicate) -> Predicate:
    """Return an equivalent filter, in which tests that differ only by a value are one `In`.

    `(p.a == 1) | (p.a == 2)` becomes `p.a.in_([1, 2])`, which the database checks in one step for
    each row. Likewise for `!=` joined by `&`, and for a link that several alternatives follow.
    """
    match predicate:
        case Or(parts):
            return _junction(Or, _merged(list(_flattened(Or, parts))))
        case And(parts):
            flat = list(_flattened(And, parts))
            required = [each for each in flat if not isinstance(each, Not)]
            excluded = _merged([each.part for each in flat if isinstance(each, Not)])
            return _junction(And, [*required, *map(Not, excluded)])
        case Not(part):
            return Not(simplified(part))
        case Reached(where=where):
            return replace(predicate, where=simplified(where))
        case In(type_name, name, (value,)):
            return Compare(type_name, name, "eq", value)
    return predicate


def _flattened(junction: type[And | Or], parts: Sequence[Predicate]) -> Iterator[Predicate]:
    """Yield each part simplified. A part that is the same kind of junction yields its own parts."""
    for part in map(simplified, parts):
        if isinstance(part, And | Or) and isinstance(part, junction):
            yield from part.parts
        else:
            yield part


def _merged(alternatives: Sequence[Predicate]) -> list[Predicate]:
    """Return the alternatives, with one test of equality for each property and one of each link."""
    values: dict[tuple[str, str], list[Any]] = defaultdict(list)
    sources: dict[tuple[str, str], list[Predicate]] = defaultdict(list)
    merged: list[Predicate] = []
    for each in alternatives:
        match each:
            case Compare(operator="eq"):
                values[each.type, each.property].append(each.value)
            case In():
                values[each.type, each.property].extend(each.values)
            case Reached():
                sources[each.type, each.link].append(each.where)
            case _:
                merged.append(each)
    for (type_name, name), wanted in values.items():
        merged.append(simplified(In(type_name, name, tuple(wanted))))
    for (type_name, link), conditions in sources.items():
        where = conditions[0] if len(conditions) == 1 else simplified(Or(tuple(conditions)))
        merged.append(Reached(type_name, link, where))
    return merged


def _junction(junction: type[And | Or], parts: list[Predicate]) -> Predicate:
    return parts[0] if len(parts) == 1 else junction(tuple(parts))
