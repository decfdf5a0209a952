"""The helpers that insert and delete rows and columns."""

from collections.abc import Iterable
from typing import Any

from functions.documents.files import Edited, File


def insert_rows(file: File, where: str, at: int, rows: int | Iterable[Any] = 1) -> Edited:
    """Insert rows into a sheet or a table. Every reference follows."""
    raise NotImplementedError


def delete_rows(file: File, where: str, at: int, count: int = 1) -> Edited:
    """Delete rows of a sheet or a table. Every reference follows."""
    raise NotImplementedError


def insert_columns(file: File, where: str, at: str | int, count: int = 1) -> Edited:
    """Insert columns into a sheet or a table. Every reference follows."""
    raise NotImplementedError


def delete_columns(file: File, where: str, at: str | int, count: int = 1) -> Edited:
    """Delete columns of a sheet or a table. Every reference follows."""
    raise NotImplementedError
