"""Runs the parts of a batch, one after another, in the same workers."""

from dataclasses import replace

from functions.actions.runner import Runner
from functions.execution.host.reused_worker import ReusedWorker


class PartRunner:
    """Holds a runner for one thread, whose commits are reported as those of one batch.

    One worker runs the code of all the parts, and another compares their files.
    """

    def __init__(self, runner: Runner, batch: str) -> None:
        self._for_code = ReusedWorker(runner.sandbox)
        self._for_files = ReusedWorker(runner.sandbox)
        inspector = replace(runner.inspector, sandbox=self._for_files, workers=1)
        store = runner.store.for_batch(batch)
        self.runner = replace(runner, sandbox=self._for_code, inspector=inspector, store=store)

    def close(self) -> None:
        """End the workers. Call it after a failure too: the next part then gets fresh ones."""
        try:
            self._for_files.close()
        finally:
            self._for_code.close()
