"""One instance of formulon, with memory of its own and limits on its time and size.

formulon's own Python binding shares one instance in each process, which cannot be configured or
stopped, and stays broken after a failure. So this module calls its C interface directly.
"""

import gc
import math
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any
from weakref import WeakSet

import wasmtime

from functions.documents.run_context import EngineResources, current_engine_resources
from functions.documents.workbook.calculation.failure import EngineFailure
from functions.documents.workbook.calculation.wasm import cache, compilation
from ontology.errors import OntologyError

# One step of the engine may use this much of the time that the job has left, and one instance this
# much of its memory. The rest is for finishing the edit, and for copying memory that has to move.
_SHARE_OF_TIME, _SHARE_OF_MEMORY = 1 / 4, 1 / 3
_SECONDS_OUTSIDE_A_JOB, _MB_OUTSIDE_A_JOB = 60, 2048
_TICK_SECONDS = 0.05
_NO_DEADLINE = 2**40
_LONGEST_MESSAGE = 300

_open_instances: "WeakSet[Instance]" = WeakSet()


class Instance:
    """Calls formulon's functions, and those of `bulk.wat`. Any failure raises `EngineFailure`."""

    def __init__(self) -> None:
        self._functions: dict[str, wasmtime.Func] = {}
        self._seconds = 0.0
        self._most_mb = int(_resources().memory_mb * _SHARE_OF_MEMORY)
        _free_unused_instances()
        try:
            self._instantiate(compilation.modules(_machine_code))
        except (wasmtime.WasmtimeError, OSError, OntologyError, MemoryError) as error:
            raise EngineFailure(f"the engine cannot start: {_first_line(error)}") from error
        _open_instances.add(self)
        self.call("_initialize")

    def call(self, name: str, *arguments: float) -> Any:
        """Call a function, and return its result."""
        if name not in self._functions:
            self._functions[name] = self._export(name)
        try:
            return self._functions[name](self._store, *arguments)
        except (wasmtime.Trap, wasmtime.WasmtimeError) as error:
            raise EngineFailure(self._reason_for(error)) from error

    def run(self, name: str, *arguments: float) -> None:
        """Call a function that returns a status, and raise its message unless that is success."""
        if self.call(name, *arguments):
            message = self.read_text(self.call("fm_last_error_message"))
            if "arena exhausted" in message:
                raise EngineFailure(self._too_large)
            raise EngineFailure(f"the engine refuses it ({message[:_LONGEST_MESSAGE]})")

    @contextmanager
    def time_limit(self) -> Iterator[None]:
        """Stop the calls in the block if they take more than their share of the job's time."""
        self._seconds = max(_resources().deadline - time.monotonic(), 0) * _SHARE_OF_TIME
        self._store.set_epoch_deadline(math.ceil(self._seconds / _TICK_SECONDS) + 1)
        try:
            with _clock.running(self._store.engine):
                yield
        finally:
            self._store.set_epoch_deadline(_NO_DEADLINE)

    @contextmanager
    def buffer(self, content: bytes | int) -> Iterator[int]:
        """Give the address of a copy of some bytes, or of room for that many, in its memory."""
        size = content if isinstance(content, int) else len(content)
        address = self.call("malloc", max(size, 1)) if size < self._most_mb * 2**20 else 0
        if not address:
            raise EngineFailure(self._too_large)
        if isinstance(content, bytes):
            self._memory.write(self._store, content, address)
        yield address
        self.call("free", address)  # Not after a failure, which ends the instance's use.

    def string(self, text: str) -> AbstractContextManager[int]:
        """Give the address of a copy of a text, as a C string."""
        return self.buffer(text.encode(errors="replace") + b"\0")

    def read(self, address: int, size: int) -> bytearray:
        return self._memory.read(self._store, address, address + size)

    def read_integer(self, address: int) -> int:
        return int.from_bytes(self.read(address, 4), "little")

    def read_text(self, address: int) -> str:
        """Return the text that starts at an address, and ends with a null byte."""
        size = 256
        while len(data := self.read(address, size)) == size and 0 not in data:
            size *= 8
        return data.partition(b"\0")[0].decode(errors="replace")

    def close(self) -> None:
        """Give its memory back."""
        _open_instances.discard(self)
        self._store.close()

    def _instantiate(self, modules: compilation.Modules) -> None:
        self._store = store = wasmtime.Store(modules.runtime)
        store.set_limits(memory_size=self._most_mb * 2**20)
        store.set_epoch_deadline(_NO_DEADLINE)
        store.set_wasi(wasmtime.WasiConfig())  # The clock and random numbers, and nothing else.
        self._linker = linker = wasmtime.Linker(modules.runtime)
        linker.define_wasi()
        linker.define_unknown_imports_as_default_values(store, modules.formulon)
        linker.define_instance(store, "formulon", linker.instantiate(store, modules.formulon))
        linker.define_instance(store, "formulon", linker.instantiate(store, modules.bulk))
        self._memory: wasmtime.Memory = self._export("memory")

    def _export(self, name: str) -> Any:
        # `Instance.exports` would wrap all of the 500, which takes longer than most calculations.
        return self._linker.get(self._store, "formulon", name)

    @property
    def _too_large(self) -> str:
        return f"it needs more memory than the engine can have (at most {self._most_mb:,} MB)"

    def _reason_for(self, error: Exception) -> str:
        match error.trap_code if isinstance(error, wasmtime.Trap) else None:
            case wasmtime.TrapCode.INTERRUPT:
                return f"it takes over {self._seconds:.2g} seconds"
            case wasmtime.TrapCode.STACK_OVERFLOW:
                return "a formula is nested or recurses too deeply"
            case wasmtime.TrapCode.UNREACHABLE:  # How formulon ends when an allocation fails.
                return self._too_large
            case _:
                return "the engine crashed on it"


class _Clock:
    """Advances wasmtime's epoch, which all instances share, once in each tick while any runs."""

    def __init__(self) -> None:
        self._last_tick = 0.0

    @contextmanager
    def running(self, runtime: wasmtime.Engine) -> Iterator[None]:
        done = threading.Event()
        thread = threading.Thread(target=self._tick, args=(runtime, done), daemon=True)
        try:
            thread.start()
        except RuntimeError as error:
            raise EngineFailure("the engine cannot start a thread") from error
        try:
            yield
        finally:
            done.set()
            thread.join()

    def _tick(self, runtime: wasmtime.Engine, done: threading.Event) -> None:
        while not done.wait(_TICK_SECONDS):
            if (now := time.monotonic()) >= self._last_tick + _TICK_SECONDS:
                self._last_tick = now
                runtime.increment_epoch()


_clock = _Clock()


def _free_unused_instances() -> None:
    """Collect the instances of workbooks that a job has finished with, as in a what-if loop.

    Each takes over 100 MB of the job's address space. Python does not see that, and would get round
    to them only after the job had run out.
    """
    if len(_open_instances) > 1 and current_engine_resources.peek():
        gc.collect()


def _resources() -> EngineResources:
    return current_engine_resources.peek() or EngineResources(
        cache.machine_code, time.monotonic() + _SECONDS_OUTSIDE_A_JOB, _MB_OUTSIDE_A_JOB
    )


def _machine_code() -> bytes | Path:
    """Fetch the machine code. The time that this takes does not count towards the job's limit."""
    resources, start = _resources(), time.monotonic()
    code = resources.fetch_code()
    resources.deadline += time.monotonic() - start
    return code


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0] or type(error).__name__
