"""A cell's content as a change shows it."""

from collections.abc import Iterable
from math import isclose

from functions.documents.workbook.aligning.contents import Entry, Symbol
from functions.documents.workbook.areas import cell_name

_EXACT_BELOW = 2**53
_ROUNDING = 1e-14
_SAVED_DIGITS = (15, 16)  # By LibreOffice, and by openpyxl.


def value_text(entry: Entry) -> str | None:
    """Return a cell's value, or its formula's result, as plain text."""
    value = entry.value
    if entry.date is not None:
        return entry.date
    if isinstance(value, float):
        return _number_text(value)
    return value.text if isinstance(value, Symbol) else value


def _number_text(number: float) -> str:
    return str(int(number)) if _is_exact(number) else repr(number)


def _is_exact(number: float) -> bool:
    return number.is_integer() and abs(number) < _EXACT_BELOW


def formula_text(entry: Entry) -> str | None:
    """Return a cell's formula. An array's is in braces, as in Excel, or says that it spills."""
    if entry.array is None:
        return entry.formula
    area, is_dynamic = entry.array
    if area.size == 1:
        return f"{entry.formula} (dynamic array)" if is_dynamic else f"{{{entry.formula}}}"
    return (
        f"{entry.formula} (spills over {area})" if is_dynamic else f"{{{entry.formula}}} in {area}"
    )


def content_text(entry: Entry) -> str | None:
    """Return a cell's formula, or else its value."""
    return formula_text(entry) or value_text(entry)


def value_in_a_list(entry: Entry) -> str:
    """Return a value with text in quotes, so that it is not taken for a number or for several."""
    return repr(entry.value) if isinstance(entry.value, str) else value_text(entry) or "nothing"


def cell_in_a_list(row: int, column: int, entry: Entry) -> str:
    """Return a cell's name and its content, as in "B5 'Tea'" or "C5 =B5*2 (gives 20)"."""
    name = cell_name(row, column)
    if entry.formula is None:
        return f"{name} {value_in_a_list(entry)}"
    result = "" if entry.value is None else f" (gives {value_in_a_list(entry)})"
    return f"{name} {formula_text(entry)}{result}"


def values_text(cells: Iterable[tuple[int, int, Entry]], *, are_named: bool = False) -> str | None:
    """Return the values of a range, with their cells' names if there are gaps between them."""
    listed = list(cells)
    filled = [each for each in listed if each[2].value is not None]
    if len(listed) == 1:
        return value_text(listed[0][2])
    if len(filled) == len(listed) and not are_named:
        return ", ".join(value_in_a_list(entry) for _, _, entry in listed)
    named = (f"{cell_name(row, column)} {value_in_a_list(entry)}" for row, column, entry in filled)
    return ", ".join(named) or None


def texts_of_change(old: Entry, new: Entry) -> tuple[str | None, str | None]:
    """Return two values as text. One that is text says so, if it would be taken for the other."""
    before, after = value_text(old), value_text(new)
    if before == after and isinstance(old.value, float) and isinstance(new.value, float):
        was, now = _number_text(old.value), _number_text(new.value)
        return f"{before} (stored as {was})", f"{after} (stored as {now})"
    if before is None or after is None or type(old.value) is type(new.value):
        return before, after
    if isinstance(new.value, str) and (after == before or _looks_like_a_number(after)):
        return before, f"{after} (as text)"
    if isinstance(old.value, str) and (after == before or _looks_like_a_number(before)):
        return f"{before} (as text)", after
    return before, after


def are_same_values(old: Entry, new: Entry) -> bool:
    """Return whether a value is as it was, or only rounded as a program does when it saves."""
    had, has = old.value, new.value
    if had == has or not (isinstance(had, float) and isinstance(has, float)):
        return had == has
    if old.date is not None and old.date == new.date:
        return isclose(had, has, rel_tol=_ROUNDING)  # Excel works out a time's last digits anew.
    return not _is_exact(had) and any(float(f"{had:.{each}g}") == has for each in _SAVED_DIGITS)


def are_same_results(old: Entry, new: Entry) -> bool:
    """Return whether two results differ no more than two calculations of one formula may."""
    had, has = old.value, new.value
    if not (isinstance(had, float) and isinstance(has, float)):
        return had == has
    if _is_exact(had) and _is_exact(has):
        return had == has
    return isclose(had, has, rel_tol=_ROUNDING)


def _looks_like_a_number(text: str) -> bool:
    """Return whether text reads as a number, a date, a boolean or an error."""
    has_digits = any(each.isdigit() for each in text)
    is_numeric = has_digits and not any(each.isalpha() for each in text)
    return is_numeric or text.upper() in ("TRUE", "FALSE") or text.startswith("#")
