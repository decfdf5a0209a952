"""Aligns two versions of a workbook: where each sheet, row, column and reference went."""
