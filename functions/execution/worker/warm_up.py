"""Runs common code before a job comes, so that the job does not pay for its first use.

In the fork server, this loads what libraries load lazily. In an idle worker, it copies the memory
pages that would otherwise be copied one fault at a time while the caller waits.
"""

import io
import select
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from pathlib import Path

from functions import documents
from functions.code_executor.tools import agent_tools
from functions.execution.invocation.invoke import invoke
from functions.execution.protocol import messages
from functions.execution.protocol.channel import Channel
from functions.execution.worker.pipe_backend import PipeBackend
from functions.loading.catalog import EXECUTE, Catalog, current_catalog
from functions.loading.function import Function
from ontology.values import to_wire

_FOR_WORKERS = "print(0)"  # Any more, and an idle worker would hold over 10 MB.
_FOR_THE_SERVER = """
table = pd.DataFrame({"a": [1, 2, 1], "b": range(3), "c": list("xyz")})
print(table.groupby("a").b.sum().iloc[0], table.sort_values("c").describe())
"""
_TIMES_IN_THE_SERVER = 3
_ONCE_IN_THE_SERVER = "Image.init(); Presentation().save(BytesIO()); Document().save(BytesIO())"


def load_engine(code: Path) -> None:
    """Map the calculation engine's machine code from a file, and edit a sample workbook."""
    from functions.documents.workbook.calculation.wasm import compilation

    compilation.modules(lambda: code)
    # wasmtime seeds RAND() from a generator of the thread's own, which workers must not inherit.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(_edit_a_workbook).result()


def _edit_a_workbook() -> None:
    import openpyxl  # Slow to import, so not before `import_libraries`.

    workbook = openpyxl.Workbook()
    workbook.active.append([1, "=SUM(A1:A2)", '=IF(B1>0,TEXT(B1,"0"),"")'])
    workbook.save(original := io.BytesIO())
    calculated = documents.recalculate(original).data
    edited = documents.set_cells(calculated, {"A1": 2, "D1": documents.Formula("=A1*2")})
    documents.diff(calculated, edited)
    documents.check(edited)


class WarmUp:
    """Runs sample code through `execute_code`. Creating it warms up the fork server."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        # Use the built-in tool, even if the project has its own.
        self._tool: Function = agent_tools()[EXECUTE]
        self._run(_ONCE_IN_THE_SERVER)
        for _ in range(_TIMES_IN_THE_SERVER):
            self._run(_FOR_THE_SERVER)

    def run_unless_job_waits(self, connection: socket.socket) -> None:
        """Warm up a new worker, unless the host has already sent it a job."""
        if not select.select([connection], [], [], 0)[0]:
            self._run(_FOR_WORKERS)

    def _run(self, code: str) -> None:
        """Take code along a real job's path, from decoding to reporting, with no host listening."""
        job = messages.jobs.validate_json(to_wire(messages.Job(EXECUTE, None, {}, {}, {})))
        assert isinstance(job, messages.Job)
        backend = PipeBackend(self._catalog, Channel(io.BytesIO(), len))
        catalog = self._catalog.narrowed(job.view, job.withheld, job.rights)
        with current_catalog.set_to(catalog), redirect_stdout(io.StringIO()):
            backend.finish(*invoke(self._tool, to_wire({"code": code}), backend, {}))
