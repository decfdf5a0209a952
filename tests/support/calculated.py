"""Builds workbooks with chosen stored results, and reads stored results with openpyxl."""

from office_files import rewritten
from workbooks import first_sheet, written


def model(**cells):
    """Return a workbook as Excel might save it. A formula with a result is `("=A1*2", 4)`."""

    def build(_, sheet):
        for name, content in cells.items():
            if isinstance(content, tuple):
                sheet.write_formula(name, content[0], None, content[1])
            elif str(content).startswith("="):
                sheet.write_formula(name, content, None, "")
            else:
                sheet.write(name, content)

    settings = {'calcId="124519" fullCalcOnLoad="1"': 'calcId="191029"'}
    return rewritten(written(build), "xl/workbook.xml", settings)


def stored(file, area):
    """Return the values that are stored in a range of the first sheet, row by row, as one list."""
    rows = first_sheet(file, data_only=True)[area if ":" in area else f"{area}:{area}"]
    return [cell.value for row in rows for cell in row]
