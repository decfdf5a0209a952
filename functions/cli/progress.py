"""Progress bars on standard error, which show only on a terminal."""

import gc
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import rich.progress
from rich.console import Console

from ontology.progress import Progress, Track

_SECONDS_BETWEEN_LINES = 5


@contextmanager
def progress(caption: str) -> Iterator[Track]:
    """Show a pulsing caption, and below it a bar for each tracked step while that step lasts."""
    console = Console(stderr=True)
    with rich.progress.Progress(
        console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False
    ) as bars:

        def track(items: Iterable[Any], total: int, step: str) -> Iterator[Any]:
            task = bars.add_task(step, total=total)
            yield from bars.track(items, total, task_id=task)
            bars.remove_task(task)

        bars.add_task(caption, total=None)
        yield track


@contextmanager
def batch_progress(caption: str) -> Iterator[Progress]:
    """Show a bar of the objects done. Without a terminal, print a line for each tenth instead."""
    console = Console(stderr=True)
    columns = *rich.progress.Progress.get_default_columns(), rich.progress.MofNCompleteColumn()
    printed_tenths = {0}
    with rich.progress.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bars:
        task = bars.add_task(caption, total=None)

        def advance(done: int, total: int) -> None:
            bars.update(task, completed=done, total=total)
            tenth = done * 10 // (total or 1)
            if not console.is_terminal and tenth not in printed_tenths:
                printed_tenths.add(tenth)
                console.print(f"{caption}: {done:,} of {total:,}", highlight=False)

        yield advance


@contextmanager
def percent_progress(caption: str) -> Iterator[Progress]:
    """Show a bar of the share that is done. Without a terminal, print it every few seconds.

    A total of 0 means that the work waits for another process.
    """
    console = Console(stderr=True)
    printed_at = time.monotonic()
    with rich.progress.Progress(
        console=console, transient=True, disable=not console.is_terminal
    ) as bars:
        task = bars.add_task(caption, total=None)

        def advance(done: int, total: int) -> None:
            nonlocal printed_at
            doing = caption if total else "Waiting for another process that is syncing"
            bars.update(task, description=doing, completed=done, total=total or None)
            if not console.is_terminal and time.monotonic() > printed_at + _SECONDS_BETWEEN_LINES:
                printed_at = time.monotonic()
                console.print(f"{doing}: {done / total:.0%}" if total else doing, highlight=False)

        yield advance


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Pause the garbage collector, which would double an import's time and find nothing to free."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
