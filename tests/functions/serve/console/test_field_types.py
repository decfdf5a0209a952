"""Each annotation gets a fitting field, which gives back exactly what it was filled with."""

import enum
from dataclasses import dataclass, field
from datetime import date, datetime, time
from decimal import Decimal
from typing import Annotated, Any, Literal, NamedTuple, NewType, NotRequired
from uuid import UUID

import pytest
from pydantic import AnyUrl, BaseModel, Field, RootModel
from typing_extensions import TypedDict

from functions.api import Integer, Range
from functions.loading.codec import Codec
from functions.serve.console.forms.annotations import field_for, field_for_kind
from functions.serve.console.forms.draft import Draft
from ontology.schema.structures import kind_for
from ontology.values import to_wire


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 2


class Model(BaseModel):
    full_name: str = Field(alias="fullName")
    tags: list[str] = Field(default_factory=list)


class Partial(TypedDict):
    a: int
    b: NotRequired[bool]


class Point(NamedTuple):
    x: float
    y: float


class Span(NamedTuple):
    start: int | None = None
    length: int = 1


@dataclass
class Tagged:
    tags: list[str] | None = field(default_factory=lambda: ["usual"])


class Paper(enum.Enum):
    A4 = (210, 297)
    LETTER = (216, 279)


class Plain:
    size: int


@dataclass
class Odd:
    when: datetime = "never"


@pytest.mark.parametrize(
    ("annotation", "value", "widgets"),
    [
        (str, "", "text"),
        (str, "a\r\nb\rc\0\x85 ", "text"),
        (time, "10:30:00", "text"),
        (AnyUrl, "https://example.com/", "text"),
        (NewType("Count", int), 10**30, "line"),
        (Integer | None, None, "line"),
        (int | float, 1e-300, "line"),
        (int | float, 2**53 + 1, "line"),
        (Annotated[int, ["unhashable"]] | None, 1, "line"),
        (float, float("inf"), "line"),
        (Decimal, "1.10", "line"),
        (UUID, "123e4567-e89b-12d3-a456-426614174000", "line"),
        (datetime, "2030-01-01T00:00:00.000001+05:30", "timestamp"),
        (Level, 2, "choice"),
        (Literal["", 1, None], "", "choice"),
        (Literal["a"] | Literal["b"], "b", "choice"),
        (int | str, "12", "json"),
        (set[bool], [True, False], "rows checkbox checkbox"),
        (list[str | None], ["", None], "rows text text"),
        (RootModel[list[int]], [1], "rows line"),
        (dict[Level, date], {"1": "2030-01-01"}, "rows struct choice date"),
        (dict[str, Any] | None, {"": None}, "rows struct text json"),
        (Model, {"fullName": "x"}, "struct text rows"),
        (Partial, {"a": 1}, "struct line choice"),
        (Point, [1.5, -0.0], "struct line line"),
        (Span, {"length": 7}, "struct line line"),
        (Span, [None, 7], "struct line line"),
        (Tagged, {}, "struct rows"),
        (Tagged, {"tags": None}, "struct rows"),
        (dict[bool, int], {"false": 1}, "rows struct checkbox line"),
        (Plain | None, {"size": 1}, "optional struct line"),
        (Range[date], {"min": "2030-01-01"}, "struct date date"),
        (Odd, {"when": "never"}, "struct timestamp"),
    ],
)
def test_a_value_comes_back_from_its_field(annotation, value, widgets):
    field, draft = field_for(annotation), Draft(visitor=None)
    field.write(draft, "x", value)
    assert [each.widget for _, each in field.walk(draft, "x")] == widgets.split()
    assert repr(field.read(draft, "x")) == repr(value)
    assert draft.problems == {}


def chosen(field, label):
    [sent] = [sent for sent, each in field.options.items() if each == label]
    return field.read(Draft(None, {"x": [sent]}), "x")


def test_a_parameter_and_a_property_take_the_choice_of_an_enum_of_tuples():
    encoded = to_wire({"paper": chosen(field_for(Paper), "Letter")})
    assert Codec({"paper": Paper}).decode(encoded, None) == {"paper": Paper.LETTER}
    kind = kind_for(Paper)
    assert kind.check(chosen(field_for_kind(kind), "Letter")) is Paper.LETTER
