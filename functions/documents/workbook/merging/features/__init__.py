"""Carries the changes to what a workbook has outside its cells."""

from functions.documents.workbook.merging.versions import Versions


def carry_features(versions: Versions) -> list[str]:
    """Carry the changes outside the cells onto the target, and return notes for the caller."""
    return []
