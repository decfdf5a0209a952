"""Calls one function, and turns whatever happens into a report."""

import asyncio
import inspect
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from typing import Any, Protocol

from functions.api import UserFacingError
from functions.documents.run_context import current_run_context
from functions.execution.protocol.messages import Failure, Report
from functions.loading.function import Function
from functions.loading.tracebacks import describe_failure
from ontology.client.backend import Backend
from ontology.client.container import Edits
from ontology.context import current_backend
from ontology.edits import EditRecord, as_records
from ontology.errors import FunctionFailed, OntologyError


class Dependency(Protocol):
    """Provides what a function asks for in `depends_on`."""

    def for_one_call(self) -> AbstractContextManager[object]:
        """Return a context manager whose value is passed to one call of the function."""


Dependencies = Mapping[str, Dependency]


class FailureText(str):
    """A result that describes a failure, for a function that returns its errors as text."""


def invoke(
    function: Function, arguments: bytes, backend: Backend, dependencies: Dependencies
) -> tuple[Report, bytes]:
    """Call a function with JSON arguments, and return its report and its result as JSON.

    A failure goes into the report, and is not raised. So do any edits that the function recorded
    and did not return.
    """
    containers = backend.containers = []
    run_context = current_run_context.peek()
    ledger = run_context.ledger if run_context else None
    backend.on_upload = ledger.record_upload if ledger else None
    try:
        with current_backend.set_to(backend):
            value = _value(function, arguments, backend, dependencies)
            result = function.encode_result(value, backend)
    except OntologyError as error:
        return Report(Failure.of(error)), b""
    finally:
        backend.containers = backend.on_upload = None
    if isinstance(value, FailureText):
        return Report(Failure.of(FunctionFailed(value))), result
    returned = as_records(value) if function.is_edit else []
    unreturned = list(_unreturned(containers, returned))
    report = Report(unreturned=unreturned, notes=ledger.notes if ledger else {})
    if ledger and (origins := ledger.origins):
        uploads, losses = origins.hand_over(backend.upload), sorted(origins.meant_losses)
        report = replace(report, origins=uploads, meant_losses=losses)
    return report, result


def invoke_nested(
    backend: Backend, dependencies: Dependencies, function: Function, arguments: bytes
) -> bytes:
    """Call a function from inside another, and return its result as JSON. A failure is raised."""
    return function.encode_result(_value(function, arguments, backend, dependencies), backend)


def _value(
    function: Function, arguments: bytes, backend: Backend, dependencies: Dependencies
) -> Any:
    """Decode the arguments, add the function's dependencies, and return the function's value."""
    with ExitStack() as stack:
        injected = {
            name: stack.enter_context(dependencies[name].for_one_call())
            for name in function.depends_on
        }
        return _call(function.body, {**function.decode_arguments(arguments, backend), **injected})


def _call(body: Callable[..., Any], arguments: Mapping[str, Any]) -> Any:
    """Call a function to its end: await a coroutine, and gather a generator into a list.

    Any exception but a `UserFacingError` becomes a `FunctionFailed` with the author's traceback.
    """
    try:
        value = body(**arguments)
        if inspect.iscoroutine(value):
            value = asyncio.run(value)
        if isinstance(value, AsyncIterator):
            return asyncio.run(_gathered(value))
        return list(value) if isinstance(value, Iterator) else value
    except UserFacingError:
        raise
    except BaseException as error:
        raise FunctionFailed(describe_failure(error)) from None


async def _gathered(stream: AsyncIterator[Any]) -> list[Any]:
    return [item async for item in stream]


def _unreturned(containers: list[Edits], returned: list[EditRecord]) -> Iterator[EditRecord]:
    """Yield the edits that were recorded in some container and are not among those returned."""
    recorded = [record for container in containers for record in container._records()]
    if recorded == returned:
        return
    by_object = defaultdict(list)
    for record in returned:
        by_object[record[1:3]].append(record)  # Items 1 and 2 are the type's name and the key.
    yield from (record for record in recorded if record not in by_object[record[1:3]])


class RunWarning(UserWarning):
    """A warning from ontofn itself, which the caller sees without its category's name."""
