"""Writes files under hidden names, and gives them their real names only once all are whole."""

import secrets
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from ontology.errors import Refused

_STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]


class Drafts:
    """The hidden files that one export or backup has written so far. See `writing_files`."""

    def __init__(self) -> None:
        self._targets: dict[Path, Path] = {}
        """For each draft, the path that it will be renamed to."""
        self._new_folders: list[Path] = []

    @contextmanager
    def draft_of(self, path: Path) -> Iterator[Path]:
        """Yield the hidden path at which to write the content of `path`.

        An `OSError` in the block becomes a `Refused` that names `path`.
        """
        draft = path.with_name(f".{secrets.token_hex(8)}.part")
        self._targets[draft] = path
        with _blaming(path):
            missing = list(takewhile(lambda folder: not folder.exists(), path.parents))
            self._new_folders += reversed(missing)
            path.parent.mkdir(parents=True, exist_ok=True)
            yield draft

    def publish(self) -> None:
        """Give each draft its real name.

        The first draft is renamed last, so that a table never appears before the files that it
        names.
        """
        for draft, path in reversed(self._targets.items()):
            with _blaming(path):
                draft.replace(path)

    def discard(self) -> None:
        """Remove the drafts, and the folders that were made for them."""
        for draft in self._targets:
            with suppress(OSError):
                draft.unlink()
        for folder in reversed(self._new_folders):
            with suppress(OSError):
                folder.rmdir()


@contextmanager
def writing_files() -> Iterator[Drafts]:
    """Yield `Drafts`, which replace their targets when the block ends.

    If the block fails, or SIGTERM, SIGHUP or Ctrl+C stops it, nothing is left behind.
    """
    drafts = Drafts()
    with _unwinding_on_stop_signal():
        try:
            yield drafts
            drafts.publish()
        except BaseException:
            drafts.discard()
            raise


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refused(f"{path} cannot be written: {error.strerror or error}.") from None


@contextmanager
def _unwinding_on_stop_signal() -> Iterator[None]:
    """Turn a fatal signal into an exception, so that the block cleans up before the process ends.

    A signal that the program handles or ignores, as a server does, is left alone.
    """
    # Only the main thread can set a signal handler.
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    fatal = [each for each in _STOP_SIGNALS if signal.getsignal(each) is signal.SIG_DFL]
    received: list[int] = []

    def unwind(number: int, _frame: object) -> None:
        if not received:  # A repeat must not interrupt the cleaning up.
            received.append(number)
            raise SystemExit(128 + number)

    try:
        for each in fatal:
            signal.signal(each, unwind)
        yield
    finally:
        for each in fatal:
            signal.signal(each, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])
