"""Runs trusted code in this process."""

import ast
import contextvars
import ctypes
import threading
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from functions.execution.invocation.output import Output, capturing
from functions.execution.invocation.snippets import parse_code, result_of
from functions.execution.runners.interface import CodeRunResult, Resolver
from functions.loading.config import Limits
from functions.loading.tracebacks import describe_failure

_STOP = "__ontofn_stop__"
_ATTEMPTS_TO_STOP = 10
_BLOCKS = (ast.While, ast.For, ast.AsyncFor, ast.ExceptHandler)


class _Stopped(BaseException):
    """Raised in code that has timed out. `except Exception` does not catch it."""


class InProcessCodeInterpreter:
    """Runs trusted code in this process, with no isolation: it can do all that the process can.

    At the timeout, Python code is stopped. A call that is blocked or busy inside C is stopped when
    it returns. Threads and processes that the code started are not stopped at all.
    """

    def __init__(self, timeout_seconds: float = 5) -> None:
        self._limits = Limits(timeout_seconds=timeout_seconds)

    def run(self, code: str) -> CodeRunResult:
        """Run code in a fresh namespace. A failure or a timeout is returned, and not raised."""
        output = Output(self._limits.output_kb)
        seconds = self._limits.timeout_seconds
        stop: list[type[BaseException]] = []
        outcome: Future[tuple[str | None, Any]] = Future()
        context = contextvars.copy_context()
        # The code gets a thread of its own, so that `run` can return even while it is blocked.
        thread = threading.Thread(
            target=context.run, args=(_run, code, stop, output, outcome), daemon=True
        )
        thread.start()
        try:
            error, result = outcome.result(seconds)
        except TimeoutError:
            error = f"The code timed out after {seconds:g} seconds, and was stopped."
            result = None
        finally:
            if not outcome.done():
                _stop(thread, stop)
        return CodeRunResult(error is None, error, output.text(), result)


def _run(
    code: str, stop: list[Any], output: Output, outcome: Future[tuple[str | None, Any]]
) -> None:
    """Run code in the current thread, and set `outcome` to its error text and its result."""
    with suppress(_Stopped), capturing(output):
        try:
            module = _stoppable(parse_code(code))
            outcome.set_result((None, result_of(module, {"__name__": "__main__", _STOP: stop})))
        except BaseException as error:
            if not stop:
                outcome.set_result((describe_failure(error), None))


def _stoppable(module: ast.Module) -> ast.Module:
    """Make each loop and exception handler in a module raise once the stop flag is set.

    The code then cannot keep running by catching the exception.
    """
    for block in [node for node in ast.walk(module) if isinstance(node, _BLOCKS)]:
        [check] = ast.parse(f"if {_STOP}: raise {_STOP}[0]").body
        for node in ast.walk(check):
            ast.copy_location(node, block)
        block.body.insert(0, check)
    return module


def _stop(thread: threading.Thread, stop: list[type[BaseException]]) -> None:
    """Stop a thread: set the flag for the code's own loops, and raise in it for a library's."""
    stop.append(_Stopped)
    for _ in range(_ATTEMPTS_TO_STOP):
        thread.join(0.01)
        if thread.is_alive() and thread.ident:
            target = ctypes.c_ulong(thread.ident)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(target, ctypes.py_object(_Stopped))


class InProcessCodeInterpreterResolver(Resolver):
    """Gives a function an `InProcessCodeInterpreter`, as an entry under `[dependencies]`."""

    _runner = InProcessCodeInterpreter
