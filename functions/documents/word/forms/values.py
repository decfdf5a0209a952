"""Checks the values that a caller gives to a form's fields."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from numbers import Real

from functions.documents.drawing.images import image_from, is_file_or_image
from functions.documents.paragraphs.markup import NOT_IN_XML
from functions.documents.word.editing.dates import DateFormat, iso_moment
from functions.documents.word.forms.field import Picture
from ontology.errors import InvalidValue, listing

_MOST_CHOICES_LISTED = 60
_EXAMPLE_DAY = date(2026, 3, 31)


class Unsuitable(Exception):
    """A field cannot take a value. The message says what it takes, such as "True or False"."""


def is_blank(given: object) -> bool:
    """Return whether a value asks for an empty field. pandas gives NaN or NaT for a gap."""
    is_gap = isinstance(given, float | date) and given != given
    return given is None or is_gap or (isinstance(given, str) and not given.strip())


def as_text(given: object) -> str:
    """Return a text, a number or a date as text that XML can hold."""
    if isinstance(given, bool) or not isinstance(given, str | Real | Decimal | date):
        raise Unsuitable("text")
    return NOT_IN_XML.sub("", re.sub(r"\r\n?|\v", "\n", str(given)))


def as_tick(given: object) -> bool:
    """Return whether a box is to be ticked. A text is refused, since "no" would be true."""
    if is_blank(given):
        return False
    with suppress(TypeError):
        if given in {True, False}:
            return bool(given)
    raise Unsuitable("True or False")


def as_number(given: object) -> int | float:
    """Return a number, which may be given as plain digits."""
    if isinstance(given, str | Real | Decimal) and not isinstance(given, bool):
        with suppress(ValueError, OverflowError):
            if math.isfinite(number := float(given)):
                return int(number) if number.is_integer() else number
    raise Unsuitable("a number, such as 1234.5")


def as_date(given: object, format: DateFormat) -> date:
    """Return a date, which keeps its time of day only if the format shows one."""
    day = (iso_moment(given) or format.read(given)) if isinstance(given, str) else given
    if not isinstance(day, date):
        example = format.show(_EXAMPLE_DAY)
        raise Unsuitable(f"a date, or a text such as '{_EXAMPLE_DAY}' or {example!r}")
    clock = day.time().replace(microsecond=0) if isinstance(day, datetime) else time()
    day = date(day.year, day.month, day.day)
    return datetime.combine(day, clock) if format.has_time and clock != time() else day


def as_choice(given: object, choices: Mapping[str, str], *, takes_any: bool = False) -> str:
    """Return the text of the choice that is given by its text or by its value."""
    with suppress(Unsuitable):
        text = as_text(given)
        by_value = [shown for shown, value in choices.items() if value == text]
        if text in choices or by_value:
            return text if text in choices else by_value[0]
        if takes_any and "\n" not in text:
            return text
        alike = [each for each in choices if each.strip().casefold() == text.strip().casefold()]
        if len(alike) == 1:
            return alike[0]
    raise Unsuitable(f"{'one line of text, or ' if takes_any else ''}one of {listed(choices)}")


def as_picture(given: object) -> Picture:
    """Return an image as the PNG or the JPEG that will be stored."""
    if is_file_or_image(given):
        with suppress(InvalidValue):
            return Picture(image_from(given).data)
    raise Unsuitable("an image: its bytes, a Media or a Pillow image")


def listed(choices: Mapping[str, str]) -> str:
    """Return the texts of a list's choices, each with its value if that differs."""
    shown = [repr(x) if x == value else f"{x!r} ({value})" for x, value in choices.items()]
    return listing(shown, _MOST_CHOICES_LISTED) or "no choices"
