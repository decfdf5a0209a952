"""A workbook inside an instance of formulon, and the C functions that we call on it."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, TypeAlias

from functions.documents.workbook.areas import Area
from functions.documents.workbook.calculation.failure import EngineFailure
from functions.documents.workbook.calculation.values import ErrorValue, Result
from functions.documents.workbook.calculation.wasm.catalog import profile_of

if TYPE_CHECKING:
    from functions.documents.workbook.calculation.wasm.instance import Instance

Position: TypeAlias = tuple[int, int, int]
"""A cell's sheet, row and column, all counted from 0."""

_ERROR_NAMES = """
    #NULL! #DIV/0! #VALUE! #REF! #NAME? #NUM! #N/A #GETTING_DATA #SPILL! #CALC! #FIELD! #BLOCKED!
    #CONNECT! #EXTERNAL! #BUSY! #PYTHON! #UNKNOWN!
"""
_ERRORS = [ErrorValue(name) for name in _ERROR_NAMES.split()]
_NUMBER, _BOOLEAN, _TEXT, _ERROR = 1, 2, 3, 4
_VALUE_SIZE = 16  # An fm_value_t: its kind, and at offset 8 a double, or an i32.
_SPILL = struct.Struct("<5I")
_UNCHANGED = -1
_CELLS_AT_ONCE = 20_000
_TEXT_BUFFER = 2**19
_LARGEST_EVALUATED = 100_000


class Workbook:
    """A loaded workbook. Formulas are written as Excel 365 shows them, where ranges spill."""

    def __init__(self, instance: "Instance", data: bytes) -> None:
        self._instance = instance
        with instance.buffer(data) as start, instance.buffer(4) as out, instance.time_limit():
            instance.run("fm_workbook_load", start, len(data), out)
            self._handle = instance.read_integer(out)

    def close(self) -> None:
        self._instance.call("fm_workbook_destroy", self._handle)

    def calculate(self) -> None:
        with self._instance.time_limit():
            self._run("recalc")

    def set_locale(self, locale: str) -> None:
        with self._instance.string(profile_of(locale)) as address, self._instance.time_limit():
            self._run("set_excel_profile_id", address)

    def set_value(self, position: Position, value: Result) -> None:
        match value:
            case None:
                self._run("set_blank", *position)
            case bool():
                self._run("set_bool", *position, int(value))
            case ErrorValue():
                known = value if value in _ERRORS else _ERRORS[-1]
                self._run("set_error", *position, _ERRORS.index(known))
            case str():
                with self._instance.string(value) as address:
                    self._run("set_text", *position, address)
            case _:
                self._run("set_number", *position, float(value))

    def set_formulas(self, positions: Sequence[Position], formulas: Iterable[str]) -> list[bool]:
        """Write formulas, and return for each whether the engine refused it."""
        instance = self._instance
        texts = "\0".join([each.replace("\0", "\ufffd") for each in formulas])
        with (
            instance.buffer(_packed(positions)) as places,
            instance.string(texts) as start,
            instance.buffer(len(positions)) as out,
            instance.time_limit(),
        ):
            instance.call("set_formulas", self._handle, places, len(positions), out, start)
            return list(map(bool, instance.read(out, len(positions))))

    def formula(self, position: Position) -> str:
        with self._instance.buffer(4) as out:
            self._run("get_formula", *position, out)
            return self._instance.read_text(self._instance.read_integer(out))

    def resize_table(self, index: int, area: Area) -> None:
        with self._instance.string(str(area)) as address:
            self._run("table_update", index, address, 0, _UNCHANGED, _UNCHANGED)

    def values(self, positions: Sequence[Position]) -> list[Result]:
        found: list[Result] = []
        with self._instance.time_limit():
            while len(found) < len(positions):
                found += self._first_values(positions[len(found) : len(found) + _CELLS_AT_ONCE])
        return found

    def spills(self, positions: Sequence[Position]) -> list[Area | None]:
        """Return the range of the array or spill that each cell belongs to, if any."""
        instance, size = self._instance, _SPILL.size * len(positions)
        with instance.buffer(_packed(positions)) as places, instance.buffer(size) as out:
            if instance.call("spills", self._handle, places, len(positions), out) < len(positions):
                raise EngineFailure("the engine cannot read a cell")
            records = _SPILL.iter_unpack(instance.read(out, size))
            return [
                Area(row + 1, column + 1, row + rows, column + columns) if is_array else None
                for row, column, rows, columns, is_array in records
            ]

    def evaluate(self, position: Position, formula: str) -> list[list[Result]]:
        instance = self._instance
        with self._instance.string(formula) as text, instance.buffer(_VALUE_SIZE) as out:
            with instance.time_limit():
                self._run("evaluate_formula_array", *position, text, out, out + 4)
            rows, columns = instance.read_integer(out), instance.read_integer(out + 4)
            if rows * columns > _LARGEST_EVALUATED:
                raise EngineFailure(f"it gives over {_LARGEST_EVALUATED:,} values")
            return [
                [self._evaluated(row * columns + column, out) for column in range(columns)]
                for row in range(rows)
            ]

    def _evaluated(self, index: int, out: int) -> Result:
        instance = self._instance
        self._run("evaluate_formula_array_cell", index, out)
        if instance.read_integer(out) == _TEXT:
            return instance.read_text(instance.read_integer(out + 8))
        return _decoded(instance.read(out, _VALUE_SIZE), iter(()))[0]

    def _first_values(self, positions: Sequence[Position]) -> list[Result]:
        """Return the values of as many of these cells as one call gives, and at least of one."""
        instance = self._instance
        with (
            instance.buffer(_packed(positions)) as places,
            instance.buffer(_VALUE_SIZE * len(positions)) as out,
            instance.buffer(_TEXT_BUFFER) as texts,
        ):
            arguments = places, len(positions), out, texts, texts + _TEXT_BUFFER
            count, texts_end = instance.call("values", self._handle, *arguments)
            if not count:
                raise EngineFailure("the engine cannot read a cell")
            strings = instance.read(texts, texts_end - texts).decode(errors="replace").split("\0")
            return _decoded(instance.read(out, _VALUE_SIZE * count), iter(strings))

    def _run(self, name: str, *arguments: float) -> None:
        self._instance.run(f"fm_workbook_{name}", self._handle, *arguments)


def _packed(positions: Sequence[Position]) -> bytes:
    return struct.pack(f"<{3 * len(positions)}I", *chain.from_iterable(positions))


def _decoded(records: bytearray, texts: Iterator[str]) -> list[Result]:
    """Return the values in an array of fm_value_t, given the texts among them in order."""
    integers, numbers = memoryview(records).cast("i"), memoryview(records).cast("d")
    values: list[Result] = []
    for kind, integer, number in zip(integers[::4], integers[2::4], numbers[1::2], strict=True):
        if kind == _NUMBER:
            values.append(number)
        elif kind == _TEXT:
            values.append(next(texts))
        elif kind == _BOOLEAN:
            values.append(bool(integer))
        else:
            values.append(_ERRORS[integer] if kind == _ERROR else None)
    return values
