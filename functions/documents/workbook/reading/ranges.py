"""`cells`."""

from typing import Any

from functions.documents.files import File


def cells(file: File, where: str, formulas: bool = False) -> list[list[Any]]:
    """Return the rows of values in a range, a sheet, a defined name or a table."""
    raise NotImplementedError
