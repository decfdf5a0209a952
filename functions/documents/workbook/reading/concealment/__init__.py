"""Compares what a reader cannot see in two versions of a workbook."""

from functions.documents.workbook.reading.concealment.workbook import newly_concealed_in_workbook

__all__ = ["newly_concealed_in_workbook"]
