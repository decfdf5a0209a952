"""Carries the changes to what a workbook has outside its cells."""

from functions.documents.workbook.merging.features import appearance
from functions.documents.workbook.merging.features.comments import carry_comments
from functions.documents.workbook.merging.features.drawings import carry_drawing
from functions.documents.workbook.merging.features.external_links import carry_external_links
from functions.documents.workbook.merging.features.formulas import store_names_and_tables
from functions.documents.workbook.merging.features.parts import Parts
from functions.documents.workbook.merging.features.pivots import Pivots
from functions.documents.workbook.merging.features.properties import carry_properties
from functions.documents.workbook.merging.features.refusals import refuse_uncarried
from functions.documents.workbook.merging.features.sheets import carry_sheet
from functions.documents.workbook.merging.features.table_cells import write_table_cells
from functions.documents.workbook.merging.features.tables import carry_tables, changed_tables
from functions.documents.workbook.merging.features.workbook import (
    carry_active_sheet,
    carry_workbook,
)
from functions.documents.workbook.merging.versions import Versions


def carry_features(versions: Versions) -> list[str]:
    """Carry the changes outside the cells onto the target, and return notes for the caller."""
    refuse_uncarried(versions)
    parts = Parts(versions)
    notes = _carry_tables_and_names(parts)
    for sheet in versions.edited.parts:
        carry_sheet(parts, sheet)
        carry_drawing(parts, sheet)
        notes += carry_comments(parts, sheet)
    carry_active_sheet(versions)
    Pivots(parts).carry()
    notes += carry_external_links(parts)
    appearance.carry_theme(parts)
    appearance.carry_table_styles_and_palette(parts)
    carry_properties(parts)
    return notes


def complete_tables(versions: Versions) -> list[str]:
    """Once the cells are carried, write those that changed tables call for. Return notes."""
    return write_table_cells(versions, list(changed_tables(Parts(versions))))


def _carry_tables_and_names(parts: Parts) -> list[str]:
    """Carry what formulas may use, before any formula."""
    editor, tables = parts.versions.editor, list(changed_tables(parts))
    notes = carry_tables(parts, tables)
    names = carry_workbook(parts)
    if tables or names:
        editor.reload()
        store_names_and_tables(editor.book)
        editor.reload()
        editor.affect_readers_of([*names, *(name for each in tables for name in each.affected)])
    return notes
