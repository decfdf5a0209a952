"""Chooses the sheet to import into a type, and matches its columns to the type's properties."""

from pathlib import Path

from ontology.errors import BadInput, listing, no_such
from ontology.schema.model import TypeSchema
from ontology.schema.properties import Property
from ontology.transfer.naming import folded, property_names
from ontology.transfer.reading.files import as_table, read_sheets
from ontology.transfer.reading.table import Column, ReadingOptions, Table
from ontology.visible_names import current_names


def table_for(type_schema: TypeSchema, path: Path, options: ReadingOptions) -> Table:
    """Return the table in a file that belongs to a type.

    Of several sheets, this is the one named after the type, or else the one whose header matches
    the most properties. Raise `BadInput` if there is a tie.
    """
    sheets = read_sheets(path, options)
    names = _by_folded_name(type_schema)
    named = [each for each in sheets if _singular(each.name) == _singular(type_schema.name)]
    tables = []
    failures = []
    for sheet in named or sheets:
        try:
            tables.append(as_table(sheet, options, names))
        except BadInput as error:  # The sheet may be a cover page, so try the others.
            failures.append(error)
    matches = [sum(folded(column.header) in names for column in each.columns) for each in tables]
    if failures and not any(matches):
        raise failures[0]
    best = [table for table, count in zip(tables, matches, strict=True) if count == max(matches)]
    if len(best) > 1:
        raise BadInput(
            f"Of the sheets {listing([repr(each.name) for each in best])} in {path}, none fits "
            f"{type_schema.name} better than the others. Choose one with --sheet."
        )
    return best[0]


def properties_for(type_schema: TypeSchema, table: Table) -> dict[Column, Property]:
    """Return the property for each column. Raise `BadInput` for a column that matches none.

    A header matches a property whatever its case and spacing. It also matches the name that `ontofn
    init` would have made from it.
    """
    known = _by_folded_name(type_schema)
    problems = []
    columns: dict[Property, Column] = {}
    derived = property_names(column.header for column in table.columns)
    for column, name in zip(table.columns, derived, strict=True):
        subject = known.get(folded(name)) or known.get(folded(column.header))
        if subject is None:
            problem = no_such(
                type_schema.name,
                "property",
                column.header,
                current_names.get().properties(type_schema),
            )
            problems.append(f"{problem} Rename the column, or pass --skip {column.header!r}.")
        elif subject in columns:
            first = columns[subject]
            problems.append(f"{first.header!r} and {column.header!r} are both {subject}. Drop one.")
        else:
            columns[subject] = column
    if not problems and type_schema.key not in columns and not type_schema.generates_keys:
        problems.append(f"No column holds the key, {type_schema.key}. Add or rename a column.")
    if problems:
        raise table.refusal(problems)
    return {column: subject for subject, column in columns.items()}


def _by_folded_name(type_schema: TypeSchema) -> dict[str, Property]:
    """Return the properties, keyed by their folded names and their columns' folded names."""
    properties = type_schema.properties.values()
    by_column = {folded(each.column.name): each for each in properties}
    return by_column | {folded(each.name): each for each in properties}


def _singular(name: str) -> str:
    return folded(name).removesuffix("s")
