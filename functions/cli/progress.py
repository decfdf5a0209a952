"""A progress bar on standard error, if someone is watching it."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.progress import Progress

from ontology.transfer.batch import Track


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
