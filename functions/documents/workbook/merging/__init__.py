"""Carries the changes between two versions of a workbook onto a third."""
