"""Numbers as people write them."""

import re
import unicodedata
from decimal import Decimal
from typing import Any

CURRENCY = re.compile(r"[$\u00a2-\u00a5\u20a0-\u20c0]")
_WHOLE = re.compile(r"-?\d{1,18}")
_EXPONENT = r"(?:[eE][-+]?\d{1,3})?"
# Thousands come in threes, or in India's twos, and never start with a zero.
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
    """The number, or if that depends on the decimal mark, the number under each that fits."""
    if not isinstance(cell, str):
        if type(cell) in (int, float, Decimal):
            return cell  # type: ignore[no-any-return]
        raise ValueError("it is not a number")
    if _WHOLE.fullmatch(cell):
        return int(cell)
    if not cell.isascii():  # Not NFKC for all of it, which would read 10² as 102.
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
        percent = ", as a percentage may mean 5 or 0.05" * cell.rstrip().endswith("%")
        raise ValueError(f"it is not a number{percent}")
    return readings
