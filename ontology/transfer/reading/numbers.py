"""Parses numbers as people write them, with currency symbols and thousands separators."""

import re
import unicodedata
from decimal import Decimal
from typing import Any

CURRENCY = re.compile(r"[$\u00a2-\u00a5\u20a0-\u20c0]")
_WHOLE = re.compile(r"-?\d{1,18}")
_EXPONENT = r"(?:[eE][-+]?\d{1,3})?"
# The pattern of a number for each decimal mark. Digits are grouped in threes, or in twos as in
# India, and a grouped number never starts with a zero.
_BY_MARK = {
    ".": re.compile(
        r"(?:\d+|[1-9]\d{0,2}([, '])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}|(?=\.\d))"
        rf"(?:\.\d+)?{_EXPONENT}"
    ),
    ",": re.compile(rf"(?:\d+|[1-9]\d{{0,2}}([. '])\d{{3}}(?:\1\d{{3}})*)(?:,\d+)?{_EXPONENT}"),
}
_AS_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
_NEGATIVE = re.compile(r"\((.*)\)|-(.*)|(.*)-")
_LOOKALIKES = str.maketrans("\u2212\u2013\u2019", "--'")


def read_number(cell: Any) -> int | float | Decimal | dict[str, Decimal]:
    """Parse a cell as a number. Raise `ValueError` if it is not one.

    For text other than a plain integer, return a dict of the number for each decimal mark that
    fits, keyed by "." or ",".
    """
    if not isinstance(cell, str):
        if type(cell) in (int, float, Decimal):
            return cell  # type: ignore[no-any-return]
        raise ValueError("it is not a number")
    if _WHOLE.fullmatch(cell):
        return int(cell)
    if not cell.isascii():
        # Normalise only spaces and full-width characters: NFKC would turn 10² into 102.
        plain = (
            unicodedata.normalize("NFKC", c) if c.isspace() or c > "\uff00" else c for c in cell
        )
        cell = "".join(plain).translate(_LOOKALIKES)
    unitless = CURRENCY.sub("", cell, count=1).strip()
    negative = _NEGATIVE.fullmatch(unitless)
    sign = "-" if negative else ""
    digits = ("".join(negative.groups("")) if negative else unitless.removeprefix("+")).strip()
    readings = {
        mark: Decimal(sign + digits.translate(_AS_PYTHON[mark]))
        for mark, pattern in _BY_MARK.items()
        if pattern.fullmatch(digits)
    }
    if not readings:
        if cell.rstrip().endswith("%"):
            raise ValueError("it is not a number, as a percentage such as 5% may mean 5 or 0.05")
        raise ValueError("it is not a number")
    return readings
