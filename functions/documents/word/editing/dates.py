"""Reads and writes the text of a date control, whose format is such as "d MMMM yyyy"."""

import re
from datetime import date

_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:[ T]00:00:00\S*)?")
_FORMAT_TOKEN = re.compile(r"'[^']*'|[dD]+|M+|[yY]+")


def date_in(text: str, format: str) -> date | None:
    """Return the date that a text gives, in the ISO form or in a format's order, or None."""
    if iso := _ISO_DATE.fullmatch(text.strip()):
        return _date(*map(int, iso.groups()))
    tokens = _FORMAT_TOKEN.findall(format)
    order = [x[0].lower() for x in tokens if x[0] != "'" and not x.lower().startswith("ddd")]
    numbers = re.findall(r"\d{1,9}", text)
    values = {"d": 1, "m": 1}
    if month := _month_in(text):
        values["m"] = month
        order = [each for each in order if each != "m"]
    if "y" not in order or len(numbers) != len(order):
        return None
    values |= dict(zip(order, map(int, numbers), strict=True))
    year = values["y"] + 2000 if values["y"] < 100 else values["y"]
    return _date(year, values["m"], values["d"])


def formatted(day: date, format: str) -> str:
    """Return a date as a format shows it, with the names of days and months in English."""
    weekday, month = _DAYS[day.weekday()], _MONTHS[day.month - 1]
    forms = {
        "d": [str(day.day), f"{day.day:02}", weekday[:3], weekday],
        "m": [str(day.month), f"{day.month:02}", month[:3], month],
        "y": [f"{day:%y}", f"{day:%y}", str(day.year), str(day.year)],
    }

    def shown(token: re.Match[str]) -> str:
        letter = token[0][0].lower()
        return token[0][1:-1] if letter == "'" else forms[letter][min(len(token[0]), 4) - 1]

    return _FORMAT_TOKEN.sub(shown, format)


def _month_in(text: str) -> int | None:
    words = set(re.findall(r"[^\W\d]{3,}", text.title()))
    named = (n for n, name in enumerate(_MONTHS, 1) if any(map(name.startswith, words)))
    return next(named, None)


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
