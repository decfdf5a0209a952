"""Every failure that ontofn reports, and the wording that several of them share."""

import difflib
import reprlib
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self


class OntologyError(Exception):
    """The base class of all of ontofn's errors."""

    output = ""
    """What the code had printed before the failure."""
    parameters: Sequence[str] = ()
    """The names of the call's parameters that caused the error, if any did."""

    @property
    def message(self) -> str:
        """The error's own text, without the printed output."""
        return super().__str__()

    def blaming(self, parameters: Iterable[str]) -> Self:
        """Record which of the call's parameters are at fault, and return this error."""
        self.parameters = list(parameters)
        return self

    def after_printing(self, output: str) -> Self:
        """Record what the code had printed, and return this error."""
        self.output = output
        return self

    def __str__(self) -> str:
        if not self.output.strip():
            return self.message
        return f"{self.message}\n\nPrinted before the failure:\n{self.output.rstrip()}"


class ProjectError(OntologyError):
    """The settings, modules or declarations of a project cannot be used."""


class UnknownName(OntologyError, AttributeError):
    """No type, property, function or action has this name."""


class InvalidValue(OntologyError, TypeError, ValueError):
    """A value does not fit the property, parameter or result that it was given for."""


class ReadOnly(OntologyError, AttributeError):
    """A value was assigned to a loaded object, or to a property that cannot be edited."""


class ObjectNotFound(OntologyError):
    """No object has this key."""


class InvalidEdits(OntologyError):
    """The edits cannot be applied, for instance because they break a constraint."""


class AlreadyExists(InvalidEdits):
    """An edit creates an object whose key is taken."""


class NothingToEdit(InvalidEdits, ObjectNotFound):
    """An edit changes or deletes an object that does not exist."""


class DuplicateEdits(InvalidEdits):
    """Two calls that share one transaction change the same object."""


class BadInput(OntologyError):
    """A file cannot be read, or could be read in more than one way."""


class Conflict(OntologyError):
    """The data changed between a plan and its commit."""

    moved = ""
    """Sentences that say what changed, if that is known."""

    @classmethod
    def about(cls, moved: str) -> Self:
        """Return a conflict whose message says what changed."""
        ending = "Nothing was applied: run the action again."
        error = cls(f"The data changed after this plan was made. {moved} {ending}")
        error.moved = moved
        return error


class ReadsMoved(Conflict):
    """Only data that the code read have changed, and none that it writes."""


class Stale(Conflict):
    """A proposal cannot be approved, because the data or the types have changed since."""


class Cancelled(OntologyError):
    """The caller cancelled the call before its commit, or a batch before its end."""


class LimitExceeded(OntologyError):
    """A limit was exceeded. The message names it, and its key under `[limits]` if it has one."""


class TimedOut(LimitExceeded):
    """A run passed its deadline."""


class Refused(OntologyError):
    """The request is well formed, but not allowed."""


class NotPermitted(Refused):
    """The user's roles or grants do not allow this."""


class AwaitingApproval(NotPermitted):
    """The action became a proposal, and so has not been applied."""


class CannotUndo(Refused):
    """An action cannot be undone, because a later change stands in the way."""

    obstacles = ""
    """The part of the message that says what stands in the way."""


class SyncStopped(Refused):
    """A live folder was not synced, or not wholly, since that might lose or misplace files."""

    report: Any = None
    """The `SyncReport` of what was synced all the same, such as the other folders."""


class SyncBusy(SyncStopped):
    """Another process is syncing the folder. A later attempt may succeed."""


class UnknownLink(UnknownName, RuntimeError):
    """No link has this name. Foundry code catches this as a RuntimeError."""


class Unsupported(OntologyError, NotImplementedError):
    """Foundry has this feature, and ontofn does not."""


class StorageError(OntologyError):
    """The database cannot be reached, read or written."""


class Unavailable(StorageError):
    """The database or the media store cannot be reached. A later attempt may succeed."""


class OutcomeUnknown(OntologyError):
    """The database did not answer a commit, so the action may or may not have been applied."""


class FunctionFailed(OntologyError):
    """A function raised, exited or crashed."""


class SandboxError(OntologyError):
    """The sandbox cannot start, so no code is run."""


@contextmanager
def showing_output(output: str) -> Iterator[None]:
    """Attach the code's printed output to any error that is raised in the block."""
    try:
        yield
    except OntologyError as error:
        error.after_printing(output)
        raise


OUTAGES = (Unavailable, OutcomeUnknown, SandboxError)
"""The errors that no one object causes, and that therefore stop a whole batch."""


def unsupported(feature: str) -> Unsupported:
    """Return the error for a feature of Foundry's that ontofn lacks."""
    return Unsupported(f"{feature} is not supported by ontofn. Rewrite the code to do without it.")


def no_such(owner: str, noun: str, name: object, existing: Iterable[str]) -> str:
    """Say that `owner` has no `noun` of this name, what it has, and what was probably meant."""
    names = sorted(existing)
    text = f"{owner} has no {noun} {brief(name)}. It has: {listing(names, 60) or 'none'}."
    by_folded = {known.lower(): known for known in names}
    nearest = difflib.get_close_matches(str(name).lower()[:200], by_folded, n=1)
    return f"{text} Did you mean {by_folded[nearest[0]]!r}?" if nearest else text


def listing(items: Sequence[str], most: int = 5, separator: str = ", ") -> str:
    """Join the first few items, and count the rest."""
    rest = [f"and {len(items) - most:,} more"] if len(items) > most else []
    return separator.join([*items[:most], *rest])


def bulleted(heading: str, items: Sequence[str]) -> str:
    """Return the heading, with the first few items below it on lines of their own."""
    return heading + "\n- " + listing(items, 10, "\n- ")


def counted(number: int, noun: str) -> str:
    """Return the number with its noun, as in "1 file" or "2,000 files"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class _Shortener(reprlib.Repr):
    """Abbreviates a value for a message, even an integer that Python refuses to print."""

    def repr_int(self, x: int, level: int) -> str:
        try:
            return super().repr_int(x, level)
        except ValueError:
            return "<a huge integer>"


_shortener = _Shortener()
_shortener.maxstring = _shortener.maxother = 80
brief = _shortener.repr


def how_to_install(extra: str) -> str:
    """Return a sentence with the command that installs an extra, for how ontofn was installed."""
    installer = "uv tool" if Path(sys.prefix, "uv-receipt.toml").exists() else "pip"
    return f'In ontofn\'s folder, run: {installer} install ".[{extra}]"'
