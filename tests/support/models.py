"""Small calculated workbooks, for the tests of what an edit does to their results."""

from functools import cache

from functions import documents
from workbooks import written


def calculated(build):
    """Return the workbook that `build(book, sheet)` writes, with its results."""
    return documents.recalculate(written(build)).data


def with_rows(rows, **cells):
    """Return a calculated sheet "S" with these rows, and then these cells."""

    def build(_, sheet):
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        for name, value in cells.items():
            sheet.write(name, value)

    return calculated(build)


def forecast(book, inputs):
    """Write three years of revenue and profit, their NPV, and a chart."""
    percent, money = (book.add_format({"num_format": each}) for each in ("0.0%", "#,##0"))
    inputs.write_column("A1", ["Assumption", "Growth", "Discount rate", "Sales"])
    inputs.write("B1", "Value")
    inputs.write_column("B2", [0.1, 0.25], percent)
    inputs.write("B4", 1_000_000, money)
    book.define_name("Rate", "=S!$B$3")
    book.define_name("Tax", "=0.2")
    model, summary = book.add_worksheet("Model"), book.add_worksheet("Summary")
    model.write_row("B1", [2026, 2027, 2028])
    model.write_column("A2", ["Revenue", "Profit"])
    model.write_row("B2", ["=S!B4", "=B2*(1+S!$B$2)", "=C2*(1+S!$B$2)"], money)
    model.write_row("B3", [f"={each}2*(1-Tax)" for each in "BCD"], money)
    summary.write("A9", "NPV")
    summary.write("B9", "=NPV(Rate,Model!B3:D3)", money)
    chart = book.add_chart({"type": "line"})
    chart.add_series({"values": "=Model!$B$3:$D$3"})
    summary.insert_chart("D2", chart)


@cache
def model():
    """Return the `forecast`. Its NPV is 640,000 + 563,200 + 495,616 = 1,698,816."""
    return calculated(forecast)
