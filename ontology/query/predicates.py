"""Filters: conditions on the objects of one type.

A condition is true or false, never unknown: a comparison with a null is false, so its negation
is true.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal, NoReturn, TypeVar

from pydantic import Field

from ontology.errors import InvalidValue, brief

Operator = Literal["eq", "lt", "le", "gt", "ge"]
WordMatch = Literal["any", "all", "phrase", "prefix"]
HOW_TO_COMBINE = (
    "Combine filters with &, | and ~ rather than and, or and not, and put each comparison in "
    "brackets: (T.object_type.a > 1) & (T.object_type.b == 'x')."
)


class Condition:
    """The base class of all filters. Combine them with `&`, `|` and `~`."""

    def __and__(self, other: Predicate) -> Predicate:
        return _joined(And, self, other)

    def __or__(self, other: Predicate) -> Predicate:
        return _joined(Or, self, other)

    def __invert__(self) -> Predicate:
        return self.part if isinstance(self, Not) else Not(as_predicate(self))

    def __bool__(self) -> NoReturn:
        raise InvalidValue(f"A filter is neither true nor false. {HOW_TO_COMBINE}")


@dataclass(frozen=True)
class Compare(Condition):
    """Matches where a property is equal to, less than or greater than a value."""

    type: str
    property: str
    operator: Operator
    value: Any
    node: Literal["compare"] = "compare"


@dataclass(frozen=True)
class IsNull(Condition):
    """Matches where a property has no value."""

    type: str
    property: str
    node: Literal["is_null"] = "is_null"


@dataclass(frozen=True)
class In(Condition):
    """Matches where a property equals one of the values."""

    type: str
    property: str
    values: tuple[Any, ...]
    node: Literal["in"] = "in"


@dataclass(frozen=True)
class Contains(Condition):
    """Matches where an array property holds the value."""

    type: str
    property: str
    value: Any
    node: Literal["contains"] = "contains"


@dataclass(frozen=True)
class StartsWith(Condition):
    """Matches where a text starts with this exact prefix, in this case."""

    type: str
    property: str
    prefix: str
    node: Literal["starts_with"] = "starts_with"


@dataclass(frozen=True)
class HasWords(Condition):
    """Matches where a text holds whole words, in any case.

    `match` says whether it must hold any of them, all of them, or all in order as a phrase. A
    "prefix" is a phrase whose last word may be incomplete.
    """

    type: str
    property: str
    match: WordMatch
    terms: tuple[str, ...]
    fuzzy: bool = False
    node: Literal["has_words"] = "has_words"


@dataclass(frozen=True)
class HasParts(HasWords):
    """Also matches a file if each term is somewhere in its name or text, once both are folded.

    No index serves that, so a search of too many files gives a notice and does without it.
    """


@dataclass(frozen=True)
class Matches(Condition):
    """Matches where the whole text fits a pattern, in the syntax of `ontology.query.patterns`."""

    type: str
    property: str
    pattern: str
    node: Literal["matches"] = "matches"


@dataclass(frozen=True)
class CompareFolded(Condition):
    """Matches where a value's text compares with `value`, or contains it, once both are folded.

    An array matches if one of its elements does. `ontology.query.folding` defines the folding.
    """

    type: str
    property: str
    operator: Operator | Literal["contains"]
    value: str
    node: Literal["compare_folded"] = "compare_folded"


@dataclass(frozen=True)
class Reached(Condition):
    """Matches the objects that `link` leads to from the objects of `type` that match `where`."""

    type: str
    link: str
    where: Predicate
    node: Literal["reached"] = "reached"


class _Junction(Condition):
    """The base of `And` and `Or`.

    One that `&` or `|` makes holds only its two operands, and gathers its `parts` when they are
    first read. Copying the parts at each step would make a loop of `|` take quadratic time.
    """

    parts: tuple[Predicate, ...]

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name != "parts":
                raise AttributeError(f"A filter has no attribute {name!r}.")
            parts = vars(self)["parts"] = self._gathered()
            vars(self).pop("_operands", None)
            return parts

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """Pickle and copy the flat parts, since the operands may be nested thousands deep."""
        return type(self), (self.parts,)

    def _gathered(self) -> tuple[Predicate, ...]:
        parts: list[Predicate] = []
        pending: list[Any] = [self]
        while pending:
            operand = pending.pop()
            if type(operand) is not type(self):
                parts.append(operand)
            elif operands := vars(operand).get("_operands"):
                pending.extend(reversed(operands))
            else:
                parts.extend(vars(operand)["parts"])
        return tuple(parts)


@dataclass(frozen=True)
class And(_Junction):
    """Matches where all its parts do. With no parts, it matches every object."""

    parts: tuple[Predicate, ...]
    node: Literal["and"] = "and"


@dataclass(frozen=True)
class Or(_Junction):
    """Matches where any of its parts does. With no parts, it matches no object."""

    parts: tuple[Predicate, ...]
    node: Literal["or"] = "or"


@dataclass(frozen=True)
class Not(Condition):
    """Matches where its part does not."""

    part: Predicate
    node: Literal["not"] = "not"


PropertyTest = Compare | CompareFolded | IsNull | In | Contains | StartsWith | HasWords | Matches
Predicate = Annotated[PropertyTest | Reached | And | Or | Not, Field(discriminator="node")]
EVERYTHING = And(())
Junction = TypeVar("Junction", And, Or)


def as_predicate(value: Any) -> Predicate:
    """Return the value if it is a filter, or raise `InvalidValue`."""
    if not isinstance(value, Condition):
        raise InvalidValue(
            f"{brief(value)} is not a filter. Build one from a type's properties, as in "
            "T.object_type.name == 'x'; test for a missing value with .is_null()."
        )
    return value  # type: ignore[return-value]


def parts_of(predicate: Predicate) -> tuple[Predicate, ...]:
    """Return the filters directly inside this one. A test of a property has none."""
    match predicate:
        case And(parts) | Or(parts):
            return parts
        case Not(inner) | Reached(where=inner):
            return (inner,)
    return ()


def _joined(junction: type[Junction], left: object, right: object) -> Junction:
    """Return the junction of two filters. Its parts are flat, however many steps built it."""
    joined = object.__new__(junction)
    vars(joined)["_operands"] = as_predicate(left), as_predicate(right)
    return joined


def reached_types(predicate: Predicate) -> list[str]:
    """Return the name of each type from which a filter follows a link."""
    names: dict[str, None] = {}
    pending = [predicate]
    while pending:
        part = pending.pop()
        if isinstance(part, Reached):
            names[part.type] = None
        pending.extend(parts_of(part))
    return list(names)
