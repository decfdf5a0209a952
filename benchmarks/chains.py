"""Times ten chained edits against one call that makes all ten, with the saving of the file."""

import time
from functools import partial, reduce
from io import BytesIO

import openpyxl
import pptx

from benchmarks.contracts import long_contract
from functions import documents

TARGET = 2


def compare(rounds):
    """Yield (job, peer, target ratio, the chain's seconds, the one call's seconds) for each job."""
    contract, deck, workbook = long_contract(), _deck(), _workbook()
    clauses = {f"{number}. The": f"{number}. Both" for number in range(110, 300, 19)}
    titles = {f"Region {number}:": f"Area {number}:" for number in range(10, 40, 3)}
    cells = {f"Data!B{row}": -row for row in range(100, 5000, 490)}
    jobs = {
        "replace, contract": (documents.replace, contract, clauses),
        "replace, tracked": (_tracked, contract, clauses),
        "replace, deck": (documents.replace, deck, titles),
        "set_cells": (documents.set_cells, workbook, cells),
    }
    for job, (helper, file, changes) in jobs.items():
        steps = [{key: value} for key, value in changes.items()]
        chain = partial(reduce, helper, steps, file)
        yield job, "one call", TARGET, *_times(chain, partial(helper, file, changes), rounds)
    template = documents.replace(deck, {"Region 1:": "{%slide for n in range(11) %}"}).data
    chain = partial(reduce, documents.copy_slide, [2] * 10, deck)
    loop = partial(documents.fill, template, {})
    yield "copy_slide", "a loop in fill", TARGET, *_times(chain, loop, rounds)
    # No call moves or deletes ten slides, so these are measured against the edit of one.
    helpers = {
        "copy_slide": documents.copy_slide,
        "move_slide": _to_the_front,
        "delete_slide": documents.delete_slide,
    }
    for job, helper in helpers.items():
        chain = partial(reduce, helper, range(2, 12), deck)
        yield job, "one slide", None, *_times(chain, partial(helper, deck, 2), rounds)


def _times(chain, call, rounds):
    """Return the least CPU time of each of two edits, which run in turn."""
    times = [(_seconds(chain), _seconds(call)) for _ in range(rounds)]
    return map(min, zip(*times, strict=True))


def _seconds(edit):
    start = time.process_time()
    assert edit().data
    return time.process_time() - start


def _tracked(file, replacements):
    return documents.replace(file, replacements, track=True)


def _to_the_front(file, number):
    return documents.move_slide(file, number, 1)


def _deck():
    deck = pptx.Presentation()
    for number in range(40):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = f"Region {number}: results"
        slide.placeholders[1].text = "\n".join(["Sales rose in the third quarter."] * 6)
        slide.notes_slide.notes_text_frame.text = "Mention the new warehouse."
    return _saved(deck)


def _workbook():
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("Data")
    for row in range(1, 5001):
        sheet.append([f"Item {row}", row, row / 8, f"=B{row}*C{row}"])
    return _saved(workbook)


def _saved(file):
    file.save(buffer := BytesIO())
    return buffer.getvalue()
