"""Reads a workbook as a person sees it: its styles, displayed values and hidden places."""
