"""What formulon knows of Excel's functions."""

import struct
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from functions.documents.workbook.calculation.wasm.instance import Instance

_FUNCTION = struct.Struct("<12xi8x")  # An fm_function_metadata_t, of which we read `availability`.
_UNAVAILABLE = 3


def profile_of(locale: str) -> str:
    """Return formulon's name for the behaviour of Excel 365 on Windows in a locale."""
    return f"win-365-{locale}"


def is_implemented(instance: "Instance", function: str) -> bool:
    with instance.string(function) as name, instance.buffer(_FUNCTION.size) as out:
        if instance.call("fm_function_metadata", name, out):
            return False
        [availability] = _FUNCTION.unpack(instance.read(out, _FUNCTION.size))
        return bool(availability != _UNAVAILABLE)


def english_name(instance: "Instance", function: str, locale: str) -> str | None:
    """Return the English name of the function that has this name in a locale, if any has."""
    with (
        instance.string(function) as name,
        instance.string(profile_of(locale)) as profile,
        instance.buffer(4) as out,
    ):
        if instance.call("fm_function_canonicalize", name, profile, out):
            return None
        return instance.read_text(instance.read_integer(out))
