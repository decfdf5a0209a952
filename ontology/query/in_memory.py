"""Evaluates a filter as the database would, on values that are in no table, such as past ones."""

import operator
import re
from collections.abc import Mapping
from enum import Enum
from typing import Any, assert_never

from ontology.query import predicates as nodes
from ontology.query import words
from ontology.query.folding import folded
from ontology.query.patterns import fits, portable


def holds(predicate: nodes.Predicate, values: Mapping[str, Any]) -> bool:
    """Return whether an object with these property values matches the filter.

    Raise `KeyError` or `TypeError` if the values do not fit the type as it is now declared, or if
    the filter follows a link.
    """
    match predicate:
        case nodes.And(parts):
            return all(holds(part, values) for part in parts)
        case nodes.Or(parts):
            return any(holds(part, values) for part in parts)
        case nodes.Not(part):
            return not holds(part, values)
        case nodes.Reached():
            raise TypeError("a link cannot be followed from values alone")
    value = values[predicate.property]
    if value is None:
        return isinstance(predicate, nodes.IsNull)
    return _passes(predicate, value)


def _passes(test: nodes.PropertyTest, value: Any) -> bool:
    """Return whether a value, which is not None, passes a test of one property."""
    texts = value if isinstance(value, list) else [value]
    match test:
        case nodes.IsNull():
            return False
        case nodes.Compare():
            return bool(getattr(operator, test.operator)(_as_stored(value), _as_stored(test.value)))
        case nodes.CompareFolded():
            compare = getattr(operator, test.operator)
            return any(compare(folded(str(_as_stored(x))), folded(test.value)) for x in texts)
        case nodes.In():
            return value in test.values
        case nodes.Contains():
            return test.value in value
        case nodes.StartsWith():
            return any(text.startswith(test.prefix) for text in texts)
        case nodes.HasWords():
            patterns = words.patterns_for(test.match, words.words_in(test.terms), test.fuzzy)
            return bool(patterns) and all(any(re.search(p, x) for x in texts) for p in patterns)
        case nodes.Matches():
            return any(fits(portable(test.pattern), text) for text in texts)
        case _:
            assert_never(test)


def _as_stored(value: object) -> object:
    """Return the value as the database compares it: an enum member by its name."""
    return value.name if isinstance(value, Enum) else value
