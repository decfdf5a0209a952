"""Small Office files with the features that careless edits lose."""

from functools import cache
from io import BytesIO
from zipfile import ZipFile

import docx
import xlsxwriter


def saved(file):
    """Return the bytes that a document, workbook or presentation saves."""
    file.save(buffer := BytesIO())
    return buffer.getvalue()


def parts(data):
    """Return the bytes of each part of an Office file, by name."""
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewritten(data, part, replacements):
    """Return an Office file with some text replaced in one part's XML."""
    contents = parts(data)
    for old, new in replacements.items():
        assert old.encode() in contents[part]
        contents[part] = contents[part].replace(old.encode(), new.encode())
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@cache
def contract():
    """Return a Word file with a sentence split across runs, a table and a header."""
    document = docx.Document()
    terms = document.add_paragraph("Pay within Ac")
    terms.add_run("me\u2019s\u00a030")
    terms.add_run(" days").bold = True
    terms.add_run(", always.")
    document.add_paragraph("Signed")
    document.add_table(1, 2).cell(0, 1).text = "Acme's agent"
    document.sections[0].header.paragraphs[0].text = "Acme's terms"
    return saved(document)


@cache
def ledger():
    with xlsxwriter.Workbook(buffer := BytesIO(), {"in_memory": True}) as book:
        data, sums = book.add_worksheet("Data"), book.add_worksheet("Sums")
        headers = [{"header": name} for name in ("Item", "Count", "Twice")]
        data.add_table("A1:C3", {"name": "Stock", "columns": headers})
        for row, (item, count) in enumerate([("Tea", 10), ("Malt", 20)], 2):
            data.write_row(f"A{row}", [item, count])
            data.write_formula(f"C{row}", f"=B{row}*2", None, count * 2)
        data.merge_range("H1:I1", "Merged")
        data.insert_textbox("E10", "A shape")
        data.add_sparkline("E2", {"range": "Data!B2:B3"})
        (chart := book.add_chart({"type": "bar"})).add_series({"values": "=Data!$B$2:$B$3"})
        data.insert_chart("K2", chart)
        book.define_name("Twice", "=Data!$C$2:$C$3")
        for row, (formula, result) in enumerate([("=SUM(Twice)", 60), ("=A1+1", 61), ("=3+4", 7)]):
            sums.write_formula(row, 0, formula, None, result)
    return buffer.getvalue()
