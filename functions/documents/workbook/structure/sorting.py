"""`sort_rows`."""

from collections.abc import Sequence

from functions.documents.files import Edited, File


def sort_rows(file: File, where: str, by: str | Sequence[str], descending: bool = False) -> Edited:
    """Sort a table, or a range without its header, as Excel does."""
    raise NotImplementedError
