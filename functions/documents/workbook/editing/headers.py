"""A table's column takes the name that is written in its header, and formulas follow it."""

from collections.abc import Sequence

from functions.documents.workbook.rewriting.mapping import ReferenceMap, Renames
from functions.documents.workbook.tables import Table


def renamed_columns(before: Sequence[Table], after: Sequence[Table]) -> ReferenceMap | None:
    """Return the mapping for the columns whose headers were overwritten, if there are any.

    Headers that only changed places are taken to have moved with their data, so they rename none.
    """
    columns = {
        old.name: Renames(dict(zip(old.columns, new.columns, strict=True)))
        for old, new in zip(before, after, strict=True)
        if old is not new and sorted(old.columns) != sorted(new.columns)
    }
    return ReferenceMap(columns=columns) if columns else None
