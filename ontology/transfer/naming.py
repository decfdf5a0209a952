"""Turns the names of files, sheets and columns into Python names for classes and properties."""

import itertools
import keyword
import unicodedata
from collections.abc import Callable, Iterable, Iterator

from ontology.schema.names import snake_case
from ontology.schema.object_type import ObjectType
from ontology.schema.unsupported import RESERVED_NAMES

_LONGEST_BYTES = 56  # PostgreSQL truncates names at 63 bytes, and a suffix may be added.
_SYMBOLS = str.maketrans({"%": " percent ", "#": " number ", "&": " and ", "'": "", "\u2019": ""})
_POSTGRES_COLUMNS = {"cmax", "cmin", "ctid", "tableoid", "xmax", "xmin"}
_FORBIDDEN_PROPERTY_NAMES = {*keyword.kwlist, *RESERVED_NAMES, *dir(ObjectType), *_POSTGRES_COLUMNS}
_FORBIDDEN_CLASS_NAMES = {
    *keyword.kwlist,
    "Attachment",
    "FoundryClient",
    "Mapped",
    "Media",
    "ObjectType",
}


def property_names(given: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Return a distinct snake_case property name for each given name, avoiding `taken`."""
    wanted = [_property_name(text, position) for position, text in enumerate(given, 1)]
    return _distinct(wanted, taken, lambda name, number: f"{name.rstrip('_')}_{number}")


def class_names(given: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Return a distinct class name for each given name.

    Pass the names of the classes and tables that are already in use as `taken`.
    """
    wanted = [_class_name(text) for text in given]
    return _distinct(wanted, taken, lambda name, number: f"{name}{number}")


def folded(name: str) -> str:
    """Return a name without case, spacing or punctuation, so that spellings can be compared."""
    return "".join(_words(name)).casefold()


def _property_name(text: str, position: int) -> str:
    name = _shortened("_".join(_words(text))) or f"column_{position}"
    if not name.isidentifier():
        name = f"n_{name}"
    return f"{name}_" if name in _FORBIDDEN_PROPERTY_NAMES else name


def _class_name(text: str) -> str:
    name = _shortened("".join(word.capitalize() for word in _words(text)))
    if not name.isidentifier() or snake_case(name).partition("_")[0] in ("ontofn", "sqlite"):
        name = f"Data{name}"
    name = unicodedata.normalize("NFKC", name)
    return f"{name}Data" if name in _FORBIDDEN_CLASS_NAMES or name.endswith("ObjectSet") else name


def _words(text: str) -> list[str]:
    """Split text into lower-case words made of characters that an identifier may contain."""
    # Python normalises identifiers to NFKC, so a name in any other form would change on import.
    text = unicodedata.normalize("NFKC", snake_case(unicodedata.normalize("NFKC", text)))
    letters = (c if f"a{c}".isidentifier() and c != "_" else " " for c in text.translate(_SYMBOLS))
    return "".join(letters).split()


def _shortened(name: str) -> str:
    return name.encode()[:_LONGEST_BYTES].decode(errors="ignore").rstrip("_")


def _distinct(
    wanted: list[str], taken: Iterable[str], numbered: Callable[[str, int], str]
) -> list[str]:
    """Return the wanted names, with a number added to each that clashes with an earlier one.

    Names clash if they differ only in case or underscores, because their API names and table names
    would then be the same.
    """
    used = {folded(name) for name in taken}
    reserved = {folded(name) for name in wanted}
    counters: dict[str, Iterator[int]] = {}
    names = []
    for name in wanted:
        if folded(name) in used:
            others = (numbered(name, n) for n in counters.setdefault(name, itertools.count(2)))
            name = next(n for n in others if folded(n) not in used and folded(n) not in reserved)
        used.add(folded(name))
        names.append(name)
    return names
