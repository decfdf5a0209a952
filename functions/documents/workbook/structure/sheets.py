"""`rename_sheet`, `copy_sheet` and `delete_sheet`."""

from functions.documents.files import Edited, File


def rename_sheet(file: File, old: str, new: str) -> Edited:
    """Rename a sheet. Every reference to it follows."""
    raise NotImplementedError


def copy_sheet(file: File, name: str, new: str) -> Edited:
    """Add a copy of a sheet after it."""
    raise NotImplementedError


def delete_sheet(file: File, name: str) -> Edited:
    """Delete a sheet."""
    raise NotImplementedError
