"""Checks a workbook."""

from functions.documents.workbook.checking.names import check_names, check_sheet_list
from functions.documents.workbook.checking.sheets import check_charts, check_sheets, check_styles
from functions.documents.workbook.checking.tables import check_table_names

CHECKS = (
    check_sheet_list,
    check_names,
    check_table_names,
    check_styles,
    check_sheets,
    check_charts,
)
