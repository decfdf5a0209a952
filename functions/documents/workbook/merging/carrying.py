"""Carries all that differs between two versions of a workbook onto a third."""

from functions.documents.workbook.merging.cells import carry_cells
from functions.documents.workbook.merging.dimensions import carry_dimensions
from functions.documents.workbook.merging.features import carry_features, settle_tables
from functions.documents.workbook.merging.formats import StyleMerge
from functions.documents.workbook.merging.versions import Versions


def carry_changes(versions: Versions) -> list[str]:
    """Make the changes in the target, and return notes. The caller calls the editor's `finish`."""
    notes = carry_features(versions)  # Cells need the merges, tables and names to be there.
    styles = StyleMerge(versions.base, versions.edited, versions.target, versions.editor.styles)
    styles.carry_definitions()
    notes += carry_cells(versions, styles)
    carry_dimensions(versions, styles)
    return notes + settle_tables(versions)
