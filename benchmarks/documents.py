"""Compares ontofn's document edits with the plain libraries': what they lose, and their speed."""

import re
import time
import tracemalloc
import warnings
from functools import partial
from io import BytesIO

import docx
import openpyxl
import pptx

from functions import documents
from functions.documents.formats import kind_by_name
from functions.documents.opc.package import Package
from functions.documents.workbook.book import Book

SIZES = (10_000, 100_000)


def losses_in(folder):
    """Yield each file's name, what our edit loses from it, and what the plain library's loses."""
    for path in sorted(each for each in folder.iterdir() if kind_by_name(each.name)):
        data = path.read_bytes()
        ours, theirs = edits_of(data)
        yield path.name, _lost(data, ours), _lost(data, theirs)


def edits_of(data):
    """Return a file after one small edit by ontofn, and after that edit by the plain library.

    The edit changes a workbook's first number, or a word of another file's longest paragraph. A
    result is None if the edit could not be made.
    """
    package = Package(data)
    if package.kind == "workbook":
        book = Book(package)
        numbers = (
            x for x in book.all_cells() if type(x.value) in (int, float) and x.formula is None
        )
        cell = next(numbers, None)
        if cell:
            sheet, row, column = cell.sheet, cell.row, cell.column
            address = cell.address
        else:
            sheet, row, column = book.sheets[0], 90, 26
            address = f"{sheet}!Z90"
        ours = documents.set_cells(data, {address: 4242}).data
        return ours, _attempt(lambda: _with_openpyxl(data, sheet, row, column))
    longest = max(documents.text(data).splitlines(), key=len, default="")
    word = max(re.findall(r"\w{2,}", longest), key=len, default=None)
    if word is None:
        return None, None
    plain = _with_docx if package.kind == "document" else _with_pptx
    return documents.replace(data, {word: "Changed"}).data, _attempt(lambda: plain(data, word))


def one_cell(rows=100_000):
    """Time setting one cell of a large workbook, and its diff. Also print the peak memory.

    Yield (job, peer, target ratio, our seconds, the peer's seconds) for each.
    """
    data = _workbook_of(map(_record, range(rows)))
    theirs = _timed(lambda: _with_openpyxl(data, "Data", 500, 3))[1]
    edited, editing = _timed(lambda: documents.set_cells(data, {"Data!C500": 4242}))
    diff, comparing = _timed(lambda: documents.diff(data, edited))
    assert [each.address for each in diff.changes] == ["Data!C500"]
    yield "set one cell", "openpyxl load, save", 0.1, editing, theirs
    yield "its diff", "openpyxl load, save", 0.1, comparing, theirs
    totals = _running_totals("=B{above}+A{row}", rows)
    changed = documents.set_cells(totals, {"Data!A2": 5}).data
    comparing = _timed(lambda: documents.diff(totals, changed))[1]
    theirs = _timed(lambda: _with_openpyxl(totals, "Data", 2, 1))[1]
    yield "with running totals", "openpyxl load, save", 0.1, comparing, theirs
    peaks = [
        _peak_mb(lambda: documents.set_cells(data, {"Data!C500": 1})),
        _peak_mb(lambda: documents.diff(data, edited)),
    ]
    peer = _peak_mb(lambda: openpyxl.load_workbook(BytesIO(data)))
    print(f"Python's peak, MB: {peaks[0]:.0f} and {peaks[1]:.0f}; openpyxl's load alone {peer:.0f}")


def diffs_at_two_sizes():
    """Yield each kind of change to a workbook, with its diff's milliseconds at each of `SIZES`."""
    timings = [dict(_time_diffs(rows)) for rows in SIZES]
    for job in timings[0]:
        yield job, *(each[job] for each in timings)


def _time_diffs(rows):
    for job, before, after, lines in _changed_workbooks(rows):
        diff, seconds = _timed(partial(documents.diff, before, after))
        assert sum(each.kind != "result" for each in diff.changes) == lines, job
        yield job, seconds * 1000


def _changed_workbooks(rows):
    """Yield a change's name, the workbook before and after it, and its lines besides results."""
    records = [_record(n) for n in range(rows)]
    data = _workbook_of(records)
    yield "one cell", data, documents.set_cells(data, {"Data!C500": 4242}).data, 1
    respelled = _with_xml(data, lambda xml: xml.replace(b'"><c ', b'" spans="1:8"><c '))
    yield "every row saved again", data, respelled, 0
    yield "a row inserted", data, _workbook_of([*records[:4], ["New"], *records[4:]]), 1
    yield "a sort", data, _workbook_of(sorted(records, key=lambda record: record[1])), 1
    yield "a whole column", data, _workbook_of([*x[:7], "closed"] for x in records), rows
    for formula in ("=B{above}+A{row}", "=SUM(A$1:A{row})"):
        before = _running_totals(formula, rows)
        after = documents.set_cells(before, {"Data!A2": 5}).data
        yield f"one cell, {formula.format(above=1, row=2)}", before, after, 1


def _running_totals(formula, rows):
    """Return a workbook with a column of ones, and this formula for their total in each row."""
    totals = ([1, formula.format(above=row - 1, row=row)] for row in range(2, rows + 1))
    uncalculated = _workbook_of([[1, "=A1"], *totals])
    empty_result = rb'(<c r="B([0-9]+)"><f>[^<]*</f>)(?:<v ?/>|<v></v>)'
    return _with_xml(uncalculated, partial(re.sub, empty_result, rb"\1<v>\2</v>"))


def _record(n):
    return [n, f"Item {n % 5000}", n / 8, n % 7, "EU", n * 3, n % 100 / 4, "open"]


def _workbook_of(rows):
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("Data")
    for row in rows:
        sheet.append(row)
    return _saved(workbook)


def _with_xml(data, rewrite):
    """Return a workbook whose sheet has the XML `rewrite(xml)`."""
    package = Package(data)
    part = Book(package).parts["Data"]
    package.write(part, rewrite(package.read(part)))
    return package.snapshot().zipped()


def _lost(data, edited):
    return None if edited is None else documents.diff(data, edited).losses


def _attempt(edit):
    """Return the result of a plain library's edit, or None if the library cannot open the file."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return edit()
    except (KeyError, ValueError):
        return None


def _with_openpyxl(data, sheet, row, column):
    workbook = openpyxl.load_workbook(BytesIO(data))
    workbook[sheet].cell(row, column, 4242)
    return _saved(workbook)


def _with_docx(data, word):
    document = docx.Document(BytesIO(data))
    cells = (cell for table in document.tables for row in table.rows for cell in row.cells)
    _assign_text(
        [*document.paragraphs, *(each for cell in cells for each in cell.paragraphs)], word
    )
    return _saved(document)


def _with_pptx(data, word):
    deck = pptx.Presentation(BytesIO(data))
    _assign_text(
        [x.text_frame for slide in deck.slides for x in slide.shapes if x.has_text_frame], word
    )
    return _saved(deck)


def _assign_text(holders, word):
    for each in holders:
        if word in each.text:
            each.text = each.text.replace(word, "Changed")


def _saved(file):
    buffer = BytesIO()
    file.save(buffer)
    return buffer.getvalue()


def _timed(work):
    """Return the result of `work()` and the seconds of CPU time that it took."""
    start = time.process_time()
    return work(), time.process_time() - start


def _peak_mb(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20
