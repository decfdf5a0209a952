"""`recalculate`."""

from functions.documents.files import Edited, File


def recalculate(file: File) -> Edited:
    """Calculate and store every formula's result."""
    raise NotImplementedError
