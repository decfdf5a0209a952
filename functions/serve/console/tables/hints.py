"""Says how a table was searched, filtered or ordered, where a person could expect otherwise."""

import re
from collections.abc import Iterator, Sequence

from functions.serve.console.tables.comparing import family_of
from ontology.errors import listing
from ontology.schema.properties import Property

_DAY_OR_TIME = re.compile(r"\d{4}|\d:\d\d|\d[-/.]\d+[-/.]\d")
_LIKE_THOUSANDS = re.compile(r"\D*[1-9]\d{0,2}\.\d{3}\D*")
EXACT_ORDER = (
    "This table is long, so it is in the exact order of its keys, with capitals first. Choose a "
    "heading to sort it alphabetically."
)


def hints_on_value(columns: Sequence[Property], typed: str) -> Iterator[str]:
    """Yield how a value that is looked for in these properties was read."""
    families = {family_of(each) for each in columns}
    if "timestamp" in families and _DAY_OR_TIME.search(typed):
        yield "Days and times are in UTC, as the table shows them, unless you add a zone: +02:00."
    if families & {"float", "decimal"} and _LIKE_THOUSANDS.fullmatch(typed):
        yield f"The point in “{typed}” starts the decimals. If you mean thousands, leave it out."


def hints_on_search(columns: Sequence[Property], typed: str) -> Iterator[str]:
    """Yield how a search of these properties was read, and what it has left out."""
    yield from hints_on_value(columns, typed)
    if typed.strip() and (structs := [x.name for x in columns if family_of(x) == "struct"]):
        yield f"The search does not look in {listing(structs)}."
