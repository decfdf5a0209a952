"""How large a filter may be."""

from ontology.errors import LimitExceeded
from ontology.query.predicates import In, Predicate, Reached, parts_of

_MOST_PARTS = 20_000
_MOST_VALUES = 1_000_000
_MOST_LEVELS = 50
_MOST_LINKS = 10


def checked_size(predicate: Predicate) -> int:
    """Return how many parts a filter has. Raise `LimitExceeded` if it is too large or too deep.

    The work is bounded by the limits, however large the filter is.
    """
    level = [predicate]
    parts, values, links = 1, 0, 0
    for _ in range(_MOST_LEVELS):
        if any(isinstance(each, Reached) for each in level):
            links += 1
        if links > _MOST_LINKS:
            raise LimitExceeded(
                f"A query can follow at most {_MOST_LINKS} links in a row. Split it."
            )
        values += sum(len(each.values) for each in level if isinstance(each, In))
        parts += sum(len(parts_of(each)) for each in level)
        check_counts(parts, values)
        level = [inner for each in level for inner in parts_of(each)]
        if not level:
            return parts
    raise LimitExceeded(
        f"The filter is nested too deeply: over {_MOST_LEVELS} levels. Simplify it."
    )


def check_counts(parts: int, values: int) -> None:
    """Raise `LimitExceeded` if a filter may not have this many parts, or values in `in_` lists."""
    if parts > _MOST_PARTS or values > _MOST_VALUES:
        raise LimitExceeded(
            f"A filter can have at most {_MOST_PARTS:,} parts and {_MOST_VALUES:,} values. "
            "Use in_() for many values, or split the query."
        )
