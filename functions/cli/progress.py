"""A progress bar on standard error, if someone is watching it."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from ontology.progress import Track


@contextmanager
def progress(caption: str) -> Iterator[Track]:
    """The caption pulses throughout, and each tracked step has a bar below it while it lasts."""
    console = Console(stderr=True)
    hidden = not console.is_terminal
    with Progress(console=console, transient=True, disable=hidden, redirect_stdout=False) as bars:

        def track(items: Iterable[Any], total: int, step: str) -> Iterator[Any]:
            task = bars.add_task(step, total=total)
            yield from bars.track(items, total, task_id=task)
            bars.remove_task(task)

        bars.add_task(caption, total=None)
        yield track


@contextmanager
def without_collector() -> Iterator[None]:
    """An import keeps all that it allocates, so looking for garbage would only double its time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def counting(caption: str) -> Iterator[Callable[[int, int], None]]:
    """A bar or, into a log, a line for each tenth."""
    console, tenths = Console(stderr=True), {0}
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    hidden = not console.is_terminal
    with Progress(*columns, console=console, transient=True, disable=hidden) as bars:
        task = bars.add_task(caption, total=None)

        def advance(done: int, total: int) -> None:
            bars.update(task, completed=done, total=total)
            if hidden and (tenth := done * 10 // (total or 1)) not in tenths:
                tenths.add(tenth)
                console.print(f"{caption}: {done:,} of {total:,}", highlight=False)

        yield advance
