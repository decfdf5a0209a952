"""Carries all that differs between two versions of a workbook onto a third."""

from functions.documents.workbook.merging.cells import CellMerge
from functions.documents.workbook.merging.dimensions import carry_dimensions
from functions.documents.workbook.merging.features import carry_features, complete_tables
from functions.documents.workbook.merging.formats import StyleMerge
from functions.documents.workbook.merging.versions import Versions


def carry_changes(versions: Versions) -> list[str]:
    """Make the changes in the target, and return notes. The caller calls the editor's `finish`."""
    notes = carry_features(versions)  # Cells need the merges, tables and names to be there.
    styles = StyleMerge(versions.base, versions.edited, versions.target, versions.editor.styles)
    styles.carry_definitions()
    cells = CellMerge(versions, styles)
    notes += cells.carry()
    notes += complete_tables(versions)
    cells.remove_absent()
    carry_dimensions(versions, styles)
    return notes
