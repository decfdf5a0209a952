"""Times one edit with its results, against openpyxl's load and save and then LibreOffice."""

import json
import statistics
import subprocess
import tempfile
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

import openpyxl
from openpyxl.utils import quote_sheetname

from benchmarks.harness import medians
from benchmarks.workbook_edits.pairs import cells_of, is_repeatable, loaded
from functions import Project, documents
from functions.scaffold.new_project import create_demo
from helpers import store_edits

_PEER = "openpyxl, soffice"
_MOST_TIMED = 15
_MOST_CELLS_TRIED = 20
_DEPENDENTS = 60_000
_EDIT = """
file = client.ontology.objects.ExampleObjectWithMedia.get("workbook").old_file
print(bool(documents.set_cells(file, json.loads(input_data)).data))
"""


def compare(pairs, rounds=3):
    """Yield (job, peer, target ratio, our seconds, the peer's seconds). Ours run in the sandbox."""
    with _demo_project() as (project, folder):
        times = [_timed(project, folder, *each, rounds) for each in _sample(pairs)]
        if times:
            ours, theirs = map(statistics.median, zip(*times, strict=True))
            yield f"median of {len(times)} workbooks", _PEER, 0.1, ours, theirs
        ours, theirs = _timed(project, folder, *_large_model(), rounds)
        yield f"{_DEPENDENTS:,} dependents", _PEER, 1.5, ours, theirs


def _sample(pairs):
    """Return workbooks of evenly spread sizes, each with a cell that some result depends on."""
    files = sorted(filter(is_repeatable, (pair.after for pair in pairs)), key=len)
    usable = [(data, cell) for data in files if (cell := _input_of(data))]
    return usable[:: len(usable) // _MOST_TIMED + 1]


def _input_of(data):
    """Return a number whose change gives a formula another result, or None if none is found."""
    cells = cells_of(loaded(data)).values()
    if not any(each.data_type == "f" for each in cells):
        return None
    numbers = [each for each in cells if type(each.value) in (int, float)]
    for cell in numbers[:: len(numbers) // _MOST_CELLS_TRIED + 1]:
        changes = documents.diff(data, documents.set_cells(data, _change_of(cell))).changes
        if any(each.kind == "result" and each.after is not None for each in changes):
            return cell
    return None


def _large_model():
    """Return a calculated workbook in which every formula depends on one rate, and that cell."""
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.append(["Rate", 0.05])
    for row in range(2, _DEPENDENTS // 3 + 2):
        sheet.append([row, f"=A{row}*(1+$B$1)", f"=ROUND(B{row}*0.2,2)", f"=B{row}-C{row}"])
    workbook.save(buffer := BytesIO())
    return documents.recalculate(buffer.getvalue()).data, sheet["B1"]


def _change_of(cell):
    return {f"{quote_sheetname(cell.parent.title)}!{cell.coordinate}": cell.value + 1}


def _timed(project, folder, data, cell, rounds):
    """Return our seconds and the peer's for adding one to a cell."""

    def store(client, edits):
        upload = client.ontology.media.upload_media(data, "model.xlsx")
        edits.objects.ExampleObjectWithMedia.edit("workbook").old_file = upload

    def ours():
        arguments = {"code": _EDIT, "input_data": json.dumps(_change_of(cell))}
        assert project.call("execute_code", arguments) == "True\n"

    def theirs():
        workbook = loaded(data)
        workbook[cell.parent.title][cell.coordinate] = cell.value + 1
        workbook.save(folder / "edited.xlsx")
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        options = ["--headless", "--convert-to", "xlsx", "--outdir", "calculated", "edited.xlsx"]
        subprocess.run(["soffice", profile, *options], cwd=folder, check=True, capture_output=True)

    store_edits(project, store)
    return medians([ours, theirs], rounds)


@contextmanager
def _demo_project():
    with tempfile.TemporaryDirectory() as name:
        create_demo(Path(name, "project"))
        with Project.open(Path(name, "project")) as project:
            yield project, Path(name)
