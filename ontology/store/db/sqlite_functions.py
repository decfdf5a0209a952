"""SQL functions that queries need and SQLite lacks. No table's definition depends on them."""

import math
import sqlite3
from datetime import UTC, datetime, timedelta
from decimal import MAX_PREC, Context, Decimal

from ontology.query.aggregation import SECONDS_IN
from ontology.query.folding import folded
from ontology.query.patterns import fits

_EXACT = Context(prec=MAX_PREC)
_EPOCH = datetime(1970, 1, 1)
_MONTHS_IN = {"months": 1, "quarters": 3, "years": 12}
Number = int | float | str


def install(connection: sqlite3.Connection) -> None:
    """Register the functions, and the collation for decimals, on a connection."""
    connection.create_collation("ontofn_decimal", _compare_decimals)
    connection.create_aggregate("ontofn_sum", 1, _ExactSum)  # type: ignore[arg-type]
    connection.create_aggregate("ontofn_percentile", 2, _Percentile)  # type: ignore[arg-type]
    connection.create_function("ontofn_fits", 2, fits, deterministic=True)
    connection.create_function("ontofn_float", 1, float.fromhex, deterministic=True)
    connection.create_function("ontofn_folded", 1, folded, deterministic=True)
    connection.create_function("ontofn_instant", 1, _instant, deterministic=True)
    connection.create_function("ontofn_round_down", 2, _round_down, deterministic=True)
    connection.create_function("ontofn_period", 3, _period_start, deterministic=True)


def _compare_decimals(left: str, right: str) -> int:
    try:
        return int(Decimal(left).compare(Decimal(right)))
    except (ArithmeticError, ValueError):  # Not a number. Reading the object will say so.
        if left == right:
            return 0
        return 1 if left > right else -1


class _ExactSum:
    """An aggregate that adds decimals exactly, and rounds only the result."""

    def __init__(self) -> None:
        self._total: Decimal | None = None

    def step(self, value: Number | None) -> None:
        if value is not None:
            self._total = _EXACT.add(self._total or 0, Decimal(str(value)))

    def finalize(self) -> float | None:
        return None if self._total is None else float(self._total)


class _Percentile:
    """An aggregate that gives the nearest-rank percentile, like PostgreSQL's `percentile_disc`."""

    def __init__(self) -> None:
        self._values: list[float] = []
        self._fraction = 0.0

    def step(self, value: Number | None, fraction: float) -> None:
        self._fraction = fraction
        if value is not None:
            self._values.append(float(value))

    def finalize(self) -> float | None:
        rank = max(math.ceil(self._fraction * len(self._values)), 1)
        return sorted(self._values)[rank - 1] if self._values else None


def _round_down(value: Number | None, width: float) -> float | None:
    """Round a stored number down to a multiple of `width`."""
    if value is None:
        return None
    if isinstance(value, float):
        return math.floor(value / width) * float(width)
    number = Decimal(value)
    step = Decimal(str(width))
    start = _EXACT.subtract(number, _EXACT.remainder(_EXACT.remainder(number, step) + step, step))
    return int(start) if isinstance(width, int) and abs(start) < 2**63 else float(start)


def _moment(stored: Number) -> datetime:
    """Parse ISO text, or seconds since 1970, into a naive time in UTC."""
    if not isinstance(stored, str):
        return _EPOCH + timedelta(seconds=stored)
    moment = datetime.fromisoformat(stored)
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def _instant(stored: Number | None) -> str | None:
    """Return a time that another program stored, in the text format that ontofn writes."""
    return None if stored is None else _moment(stored).isoformat(" ", "microseconds")


def _period_start(stored: Number | None, unit: str, length: int) -> str | None:
    """Return the start of the period in which a stored time falls, as text."""
    if stored is None:
        return None
    moment = _moment(stored)
    if unit in SECONDS_IN:
        start = moment - (moment - _EPOCH) % (timedelta(seconds=SECONDS_IN[unit]) * length)
    elif unit == "weeks":
        start = datetime.fromordinal(moment.toordinal() - moment.weekday())
    else:
        start = datetime(moment.year, moment.month - (moment.month - 1) % _MONTHS_IN[unit], 1)
    return start.isoformat(" ", "microseconds")
