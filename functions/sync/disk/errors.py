"""The ways in which reading or writing a live folder can fail."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from ontology.disk import is_out_of_space
from ontology.errors import OntologyError


class FolderUnavailable(OntologyError):
    """The folder itself is missing, or cannot be read."""


class Waiting(OntologyError):
    """A file cannot be read or written now. Nothing was changed, and a later try may succeed."""

    @property
    def reason(self) -> str:
        """Why the file waits. It names no path outside the folder, so any user may see it."""
        return self.message


class Changed(Waiting):
    """The folder does not hold the version of the file that was expected."""

    def __init__(self, reason: str = "It has just changed in the folder.") -> None:
        super().__init__(reason)


class Forbidden(Waiting):
    """A path may not be used, until someone renames the object or changes the folder."""


class OtherSpelling(Forbidden):
    """A name differs from another only by case or normalisation. `other` is that one's path."""

    def __init__(self, other: str) -> None:
        super().__init__(
            "It differs from another file or folder only by case, or by how an accent is encoded, "
            "so Windows and macOS would take them for one. Use that spelling, or another name."
        )
        self.other = other


@contextmanager
def waiting_on_failure(verb: str) -> Iterator[None]:
    """Turn an `OSError` into `Waiting`. `verb` is "read", "written" or "deleted"."""
    try:
        yield
    except FileNotFoundError as error:
        raise Changed("It is no longer in the folder.") from error
    except OSError as error:
        if is_out_of_space(error):
            raise Waiting("The folder's disk has no room for it. Free some space there.") from error
        if error.errno in (errno.EBUSY, errno.ETXTBSY, errno.EAGAIN):
            raise Waiting("Another program is using it.") from error
        raise Waiting(f"It cannot be {verb}: {error.strerror}.") from error
