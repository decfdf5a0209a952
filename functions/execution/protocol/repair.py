"""What the host asks of a worker that repairs a workbook which openpyxl saved."""

from dataclasses import dataclass

from pydantic import TypeAdapter


@dataclass(frozen=True)
class RepairRequest:
    """The file that openpyxl loaded, and the one that it saved. Each is given by its rid.

    The job's result is the repaired file, and the warnings in its report are the notes on that.
    """

    original: str
    saved: str
    is_data_only: bool
    """Whether openpyxl loaded the results in place of their formulas."""


repair_requests = TypeAdapter(RepairRequest)
