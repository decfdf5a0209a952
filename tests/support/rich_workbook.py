"""Builds a workbook that has one of nearly everything, as Excel would save it."""

from datetime import date
from functools import cache
from io import BytesIO

import xlsxwriter

from rich_files import picture

GOODS = ["Tea", "Malt", "Rye", "Oats", "Hops", "Salt"]


@cache
def accounts(extra_row=False, extra_column=False, name="Sales"):
    """Return a workbook whose first sheet lists six goods in A2:D7, with a total below them.

    With `extra_row`, it is what Excel makes of it by inserting a row for Figs at 4, and with
    `extra_column`, by inserting a column at B. `name` is that of the first sheet.
    """
    goods = [(each, 10 * n) for n, each in enumerate(GOODS, 1)]
    if extra_row:
        goods.insert(2, ("Figs", 0))
    columns = "ACDE" if extra_column else "ABCD"
    with xlsxwriter.Workbook(buffer := BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"created": date(2026, 1, 5)})
        sheet, summary = book.add_worksheet(name), book.add_worksheet("Summary")
        at = {"sheet": f"'{name}'", "end": len(goods) + 1, "total": len(goods) + 2}
        at |= {"late": len(goods), **dict(zip("abcd", columns, strict=True))}

        def placed(text):
            return text.format(**at)

        _write_goods(book, sheet, goods, placed)
        if extra_column:
            sheet.write_column("B1", ["Origin", "Assam"])
        _add_rules(book, sheet, placed)
        _add_drawings(book, sheet, placed)
        _write_summary(book, summary, placed)
    return buffer.getvalue()


def _write_goods(book, sheet, goods, placed):
    heading = book.add_format({"bold": True, "bg_color": "#DDEEFF", "bottom": 1, "align": "center"})
    money = book.add_format({"num_format": "#,##0.00 €", "locked": False})
    for column, text in zip("abcd", ["Item", "Count", "Price", "Worth"], strict=True):
        sheet.write(placed(f"{{{column}}}1"), text, heading)
    for row, (item, count) in enumerate(goods, 2):
        sheet.write(f"A{row}", item)
        sheet.write(placed(f"{{b}}{row}"), count)
        sheet.write(placed(f"{{c}}{row}"), 2.5, money)
        formula = placed(f"={{b}}{row}*{{c}}{row}")
        sheet.write_formula(placed(f"{{d}}{row}"), formula, money, count * 2.5)
    sheet.write_rich_string(
        placed("A{total}"), "Grand ", book.add_format({"italic": True}), "total"
    )
    sheet.write_formula(placed("{d}{total}"), placed("=SUM({d}2:{d}{end})"), money, 525)
    sheet.set_column(placed("{d}:{d}"), 14)
    sheet.set_row(0, 24)


def _add_rules(book, sheet, placed):
    red = book.add_format({"font_color": "#C00000"})
    rule = {"type": "cell", "criteria": ">", "value": placed("=${c}${end}"), "format": red}
    sheet.conditional_format(placed("{b}2:{b}{end}"), rule)
    sheet.conditional_format(placed("{d}2:{d}{end}"), {"type": "data_bar", "data_bar_2010": True})
    sheet.data_validation(placed("{c}2:{c}{end}"), {"validate": "list", "source": [2.5, 3]})
    sheet.autofilter(placed("A1:{d}{end}"))
    sheet.merge_range(placed("{b}{total}:{c}{total}"), "All", book.add_format({"align": "right"}))
    sheet.write_url(placed("A{end}"), "https://example.com/salt", string="Salt")
    sheet.write_comment(placed("{b}{late}"), "Counted twice", {"author": "Ann"})
    sheet.print_area(placed("A1:{d}{total}"))
    sheet.freeze_panes(1, 0)
    sheet.set_header("&CStock")
    sheet.set_landscape()
    book.define_name("Counts", placed("={sheet}!${b}$2:${b}${end}"))


def _add_drawings(book, sheet, placed):
    chart = book.add_chart({"type": "column"})
    chart.add_series({"name": "Hops", "values": placed("={sheet}!${b}${late}:${b}${end}")})
    row = int(placed("{total}"))
    sheet.insert_chart(placed(f"{{d}}{row + 4}"), chart)
    sheet.insert_image(f"A{row + 2}", "logo.png", {"image_data": BytesIO(picture())})


def _write_summary(book, sheet, placed):
    sheet.write_formula("A1", placed("={sheet}!{d}{total}"), None, 525)
    sheet.write_formula("A2", "=SUM(Counts)", None, 210)
    sheet.write_array_formula("B1:B2", placed("{{={sheet}!{b}{late}:{b}{end}*2}}"), None, 100)
    sheet.write("A4", date(2026, 1, 31), book.add_format({"num_format": "yyyy-mm-dd"}))
    sheet.write("B4", True)
    sheet.add_sparkline("C1", {"range": placed("{sheet}!{b}2:{b}{end}")})
    columns = [
        {"header": "Region"},
        {"header": "Share", "format": book.add_format({"num_format": 9})},
    ]
    sheet.add_table(
        "E1:F3", {"name": "Shares", "columns": columns, "data": [["N", 0.4], ["S", 0.6]]}
    )
    sheet.protect("secret")
