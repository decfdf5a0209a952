"""Which sheet is for a type, and which column for each property."""

from pathlib import Path

from ontology.errors import BadInput, listing, no_such
from ontology.schema.model import TypeSchema
from ontology.schema.properties import Property
from ontology.transfer.naming import folded, property_names
from ontology.transfer.reading.files import as_table, read_sheets
from ontology.transfer.reading.table import Column, ReadingOptions, Table


def table_for(type_schema: TypeSchema, path: Path, options: ReadingOptions) -> Table:
    """Of several sheets, the one named for the type, or else the one whose header matches it best."""
    sheets, names = read_sheets(path, options), _by_folded_name(type_schema)
    named = [each for each in sheets if _singular(each.name) == _singular(type_schema.name)]
    tables, failures = [], []
    for sheet in named or sheets:
        try:
            tables.append(as_table(sheet, options, names))
        except BadInput as error:  # Perhaps a cover page.
            failures.append(error)
    matches = [sum(folded(column.header) in names for column in each.columns) for each in tables]
    if failures and not any(matches):
        raise failures[0]
    best = [table for table, count in zip(tables, matches, strict=True) if count == max(matches)]
    if len(best) > 1:
        raise BadInput(
            f"Of the sheets {listing([repr(each.name) for each in best])} in {path}, none matches "
            f"{type_schema.name} better than the others. Choose one with --sheet."
        )
    return best[0]


def properties_for(type_schema: TypeSchema, table: Table) -> dict[Column, Property]:
    """Headers match whatever their case and spacing, and as `init` would have named them."""
    known, problems = _by_folded_name(type_schema), []
    columns: dict[Property, Column] = {}
    derived = property_names(column.header for column in table.columns)
    for column, name in zip(table.columns, derived, strict=True):
        subject = known.get(folded(name)) or known.get(folded(column.header))
        if subject is None:
            problem = no_such(type_schema.name, "property", column.header, type_schema.properties)
            problems.append(f"{problem} Rename the column, or pass --skip {column.header!r}.")
        elif (first := columns.setdefault(subject, column)) is not column:
            problems.append(f"{first.header!r} and {column.header!r} are both {subject}. Drop one.")
    if not problems and type_schema.key not in columns and not type_schema.generates_keys:
        problems.append(f"No column holds the key, {type_schema.key}. Add one, or rename it.")
    if problems:
        raise table.refusal(problems)
    return {column: subject for subject, column in columns.items()}


def _by_folded_name(type_schema: TypeSchema) -> dict[str, Property]:
    properties = type_schema.properties.values()
    by_column = {folded(each.column.name): each for each in properties}
    return by_column | {folded(each.name): each for each in properties}


def _singular(name: str) -> str:
    return folded(name).removesuffix("s")
