"""Has openpyxl tell a run what it loads and saves. It has no such hook, so two methods are wrapped.

Every way to load or save passes through them, pandas' too. They do nothing more than before, unless
the run that is under way follows `Origins`.
"""

from functools import cache, wraps
from typing import Any

from functions.documents.results.origins import Origins
from functions.documents.run_context import current_run_context

_ORIGIN = "_ontofn_origin"  # An attribute of the `Workbook`, so that a copy of that has it too.


@cache
def install_openpyxl_hooks() -> None:
    """Wrap openpyxl's reader and writer, once in each process."""
    from openpyxl.reader.excel import ExcelReader  # Slow to import.
    from openpyxl.writer.excel import ExcelWriter

    read, write_data = ExcelReader.read, ExcelWriter.write_data

    @wraps(read)
    def read_and_record(reader: Any) -> None:
        origins = _current_origins()
        if origins is None or reader.read_only:  # A read-only workbook cannot be saved.
            read(reader)
            return
        file = reader.archive.fp
        file.seek(0)
        origin = origins.record_load(file.read(), is_data_only=bool(reader.data_only))
        read(reader)
        setattr(reader.wb, _ORIGIN, origin)

    @wraps(write_data)
    def write_and_record(writer: Any) -> None:
        write_data(writer)
        if origins := _current_origins():
            origins.record_save(writer._archive, getattr(writer.workbook, _ORIGIN, None))

    ExcelReader.read, ExcelWriter.write_data = read_and_record, write_and_record


def _current_origins() -> Origins | None:
    run = current_run_context.peek()
    return run.ledger.origins if run and run.ledger else None
