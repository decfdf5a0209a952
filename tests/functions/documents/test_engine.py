"""The engine: its limits, the XML that it is given, its machine code, and its use in workers."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from functions import documents
from functions.documents import Formula
from functions.documents.run_context import EngineResources, current_engine_resources
from functions.documents.workbook.calculation.wasm import cache, compilation
from functions.execution.host.backends import sandbox_for
from functions.execution.host.supervisor import run_job
from functions.execution.protocol.messages import Snippet
from functions.execution.protocol.setup import Setup
from functions.loading.config import Limits
from office_files import rewritten
from workbooks import SHEET, first_sheet, holding, written, xml_of


def result_in(file, cell):
    return first_sheet(file, data_only=True)[cell].value


def with_recursion(body):
    def build(book, sheet):
        book.define_name("Again", f"=_xlfn.LAMBDA(_xlpm.n,IF(_xlpm.n=0,1,{body}))")
        sheet.write("A1", 1)

    return written(build)


@pytest.mark.parametrize(
    ("body", "formula", "seconds", "memory_mb", "reason"),
    [
        ("Again(_xlpm.n-1)+Again(_xlpm.n-1)", "=Again(60)", 0.4, 2048, "takes over"),
        ("1+Again(_xlpm.n-1)", "=Again(5000)", 60, 2048, "recurses too deeply"),
        ("1", "=SUM(SEQUENCE(1000000)*2+1)", 60, 120, "more memory"),
    ],
    ids=["time", "depth", "memory"],
)
def test_past_a_limit_the_edit_is_made_and_the_next_one_is_calculated(
    body, formula, seconds, memory_mb, reason
):
    file = with_recursion(body)
    documents.recalculate(holding(A1="=1"))  # The engine's first start is not what is limited.
    resources = EngineResources(cache.machine_code, time.monotonic() + seconds, memory_mb)
    with current_engine_resources.set_to(resources):
        edited = documents.set_cells(file, {"A1": 5, "B1": Formula(formula)})
    assert result_in(edited, "A1") == 5
    assert result_in(edited, "B1") is None
    assert reason in " ".join(edited.notes)
    assert result_in(documents.set_cells(edited, {"B1": Formula("=A1*2")}), "B1") == 10


@pytest.mark.parametrize(
    "formula",
    ["=SEQUENCE(1000000,10000)", "=SUMPRODUCT(ROW(D:D)*COLUMN(9:9))", "=SUM(SEQUENCE(2000,2000))"],
)
def test_an_array_that_is_too_large_for_the_engine_gives_no_result(formula):
    edited = documents.set_cells(holding(A1=1), {"B1": Formula(formula)})
    assert result_in(edited, "B1") is None
    assert "B1" in " ".join(edited.notes)


def test_threads_calculate_at_the_same_time():
    file = documents.recalculate(holding(A1=0, B1="=SUM(A1,1)*1")).data

    def calculated(number):
        return result_in(documents.set_cells(file, {"A1": number}), "B1")

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(calculated, range(1, 9))) == list(range(2, 10))


def test_long_texts_are_read_whole_and_in_order():
    changes = {f"B{row}": Formula(f'=REPT("é",30000)&{row}') for row in range(1, 21)}
    sheet = first_sheet(documents.set_cells(holding(A1=1), changes), data_only=True)
    assert [cell.value for cell in sheet["B"]] == ["é" * 30000 + str(n) for n in range(1, 21)]


def test_cells_without_addresses_and_booleans_in_words_are_calculated():
    spelling = {' r="A1"': "", ' r="B1"': "", '<row r="1"': "<row", '"b"><v>1<': '"b"><v>true<'}
    file = rewritten(holding(A1=True, B1=4), SHEET, spelling)
    assert "<v>8</v>" in xml_of(documents.set_cells(file, {"C1": Formula("=IF(A1,B1*2,0)")}))


def test_a_formula_is_calculated_after_the_cells_of_a_table_that_it_reads():
    def build(_, sheet):
        columns = [
            {"header": "Qty"},
            {"header": "Tax", "formula": "=Orders[@Cost]*2"},
            {"header": "Cost", "formula": "=Orders[@Qty]*10"},
        ]
        sheet.add_table("A2:C4", {"name": "Orders", "data": [[1], [2]], "columns": columns})
        sheet.write("A1", "=SUM(Orders[Tax])")

    file = documents.recalculate(written(build))
    assert result_in(file, "A1") == 60
    file = documents.set_cells(file, {"A4": 5})
    assert result_in(file, "A1") == 120
    assert result_in(documents.append_rows(file, "Orders", [[4]]), "A1") == 200


@pytest.fixture(scope="module")
def code():
    return cache.machine_code()


@pytest.fixture
def compilations(code, tmp_path, monkeypatch):
    """Start with an empty cache, and count the compilations, which are spared their real work."""
    calls = []
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(compilation, "compile_formulon", lambda: calls.append(1) or code)
    cache._compiled.cache_clear()
    yield calls
    cache._compiled.cache_clear()


def flip_a_byte(file):
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.write_bytes(data)


@pytest.mark.parametrize(
    "spoil", [flip_a_byte, lambda file: file.chmod(0o666)], ids=["corrupt", "writable by others"]
)
def test_the_cache_is_used_only_while_it_can_be_trusted(code, compilations, tmp_path, spoil):
    cache.machine_code()
    [file] = (tmp_path / "ontofn").iterdir()
    spoil(file)
    assert cache.machine_code() == code
    assert cache.machine_code() == code
    assert len(compilations) == 2


@pytest.mark.parametrize("obstacle", ["a file", "a folder that others can write"])
def test_with_no_private_folder_the_code_is_compiled_once(code, compilations, tmp_path, obstacle):
    folder = tmp_path / "ontofn"
    if obstacle == "a file":
        folder.touch()
    else:
        folder.mkdir()
        folder.chmod(0o777)
    assert cache.machine_code() == code
    assert cache.machine_code() == code
    assert len(compilations) == 1
    assert list(tmp_path.rglob("formulon*")) == []


IN_A_WORKER = """
import io, sys, openpyxl
from functions import documents
had_engine = "wasmtime" in sys.modules
workbook = openpyxl.Workbook()
workbook.active.append([6, "=A1*7", "=RAND()"])
workbook.save(file := io.BytesIO())
sheet = openpyxl.load_workbook(io.BytesIO(documents.recalculate(file).data), data_only=True).active
[had_engine, sheet["B1"].value, sheet["C1"].value]
"""


def run_in(sandbox, text):
    with sandbox.worker() as worker:
        run = run_job(sandbox, worker, Snippet(60), text.encode(), None, Limits())
    return run.report.failure.message if run.report.failure else json.loads(run.result)


def test_forked_workers_inherit_the_engine_once_one_has_needed_it():
    with closing(sandbox_for("auto", Setup())) as sandbox:
        runs = [run_in(sandbox, IN_A_WORKER) for _ in range(3)]
        write = "import os; open(os.path.dirname(os.getcwd()) + '/engine', 'ab')"
        assert "PermissionError" in run_in(sandbox, write)
    assert [each[:2] for each in runs] == [[False, 42], [True, 42], [True, 42]]
    assert len({each[2] for each in runs}) == 3
