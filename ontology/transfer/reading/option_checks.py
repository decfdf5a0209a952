"""Checks what a user says about how to read a file, from Python or from the command line."""

import codecs
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from ontology.errors import InvalidValue, brief, no_such
from ontology.transfer.reading.table import ReadingOptions
from ontology.values import validation_problems

DATE_ORDERS = ("dmy", "mdy", "ymd")
DECIMAL_MARKS = (".", ",")
# `text` decides a new property's type, so it means nothing to an import.
_IMPORT_OPTIONS = [each.name for each in fields(ReadingOptions) if each.name != "text"]


def import_options(given: Mapping[str, Any]) -> ReadingOptions:
    """Return these keyword arguments as `ReadingOptions`, or raise `InvalidValue`."""
    for name in given:
        if name not in _IMPORT_OPTIONS:
            raise InvalidValue(no_such("An import", "option", name, _IMPORT_OPTIONS))
    try:
        options = TypeAdapter(ReadingOptions).validate_python(given)
    except ValidationError as error:
        raise InvalidValue(": ".join(validation_problems(error)[0])) from None
    _check_choice("date_order", options.date_order, DATE_ORDERS)
    _check_choice("decimal", options.decimal, DECIMAL_MARKS)
    if options.header_row is not None and options.header_row < 1:
        raise InvalidValue("header_row counts from 1.")
    return replace(
        options,
        encoding=checked_encoding(options.encoding),
        separator=checked_separator(options.separator),
    )


def checked_encoding(name: str | None) -> str | None:
    """Return the encoding's name, or None for UTF-8, which is the default."""
    if name is None:
        return None
    try:
        b"a".decode(name, errors="ignore")
    except (LookupError, ValueError):
        raise InvalidValue(f"{brief(name)} is not an encoding. Try cp1252 or utf-16.") from None
    return None if codecs.lookup(name).name == "utf-8" else name


def checked_separator(given: str | None) -> str | None:
    """Return the separator as one character. A tab may be given as the word `tab`."""
    separator = "\t" if given in ("tab", r"\t") else given
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise InvalidValue("Give the separator as one character, such as ';', or the word tab.")
    return separator


def _check_choice(name: str, given: str | None, choices: tuple[str, ...]) -> None:
    if given is not None and given not in choices:
        raise InvalidValue(f"{name} must be {' or '.join(map(repr, choices))}, not {brief(given)}.")
