"""The errors that the document helpers raise."""

from ontology.errors import OntologyError


class UnreadableFile(OntologyError):
    """The file is no Office file that can be opened. The message says what it is."""


class NoMatch(OntologyError):
    """The text to replace is not in the file."""


class CannotEdit(OntologyError):
    """The edit would damage the file, so it was not made."""


def damaged(label: str, how: str) -> UnreadableFile:
    """Return the error for a damaged file. `label` names the file at the start of a sentence."""
    return UnreadableFile(f"{label} is damaged: {how}. Get another copy of it.")
