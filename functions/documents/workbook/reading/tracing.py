"""`trace`."""

from functions.documents.files import File


def trace(file: File, cell: str) -> str:
    """Return, as Markdown, what feeds a cell and what it feeds, with labels and values."""
    raise NotImplementedError
