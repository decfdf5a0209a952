"""Lays out the changed cells of a workbook or a CSV file as a spreadsheet shows them."""
