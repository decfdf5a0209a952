"""Compiles formulon to machine code, and loads that code into this process."""

import importlib.util
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import wasmtime

# Machine code runs only under the settings that it was compiled with.
SETTINGS = {
    "epoch_interruption": True,  # So that a calculation can be stopped.
    "memory_init_cow": False,  # It needs a memfd, which the sandbox refuses.
    # By default each instance reserves over 4 GB of address space, which counts towards a worker's
    # memory limit. With these, an instance's memory moves when it outgrows a small reservation.
    "memory_reservation": 0,
    "memory_reservation_for_growth": 2**27,
    "memory_guard_size": 2**16,
}

_lock = threading.Lock()
_loaded: "Modules | None" = None


@dataclass(frozen=True)
class Modules:
    """The compiled modules of this process, from which any number of instances are made."""

    runtime: wasmtime.Engine
    formulon: wasmtime.Module
    bulk: wasmtime.Module


def formulon_path() -> Path:
    """Return the path of formulon's WebAssembly module, without importing its Python package."""
    spec = importlib.util.find_spec("formulon")
    if spec is None or spec.origin is None:
        raise FileNotFoundError("the package formulon is not installed")
    return Path(spec.origin).with_name("_wasm") / "formulon_capi.wasm"


def compile_formulon() -> bytes:
    """Return formulon's machine code. This takes several seconds on every core."""
    compiler = _new_runtime(uses_threads=True)
    return bytes(wasmtime.Module.from_file(compiler, formulon_path()).serialize())


def runs_here(code: bytes) -> bool:
    """Return whether machine code suits this processor and this version of wasmtime."""
    try:
        wasmtime.Module.deserialize(_runtime(), code)
    except wasmtime.WasmtimeError:
        return False
    return True


def modules(source: Callable[[], bytes | Path]) -> Modules:
    """Return this process's modules. The first call gets formulon's machine code from `source`.

    The code is trusted as a shared library is. A file is mapped, and so shared between processes.
    """
    global _loaded
    with _lock:
        if _loaded is None:
            bulk = wasmtime.Module.from_file(_runtime(), Path(__file__).with_name("bulk.wat"))
            _loaded = Modules(_runtime(), _deserialised(source()), bulk)
        return _loaded


def _deserialised(code: bytes | Path) -> wasmtime.Module:
    if isinstance(code, Path):
        try:
            return wasmtime.Module.deserialize_file(_runtime(), str(code))
        except wasmtime.WasmtimeError:  # Its file system may be mounted with `noexec`.
            code = code.read_bytes()
    return wasmtime.Module.deserialize(_runtime(), code)


@cache
def _runtime() -> wasmtime.Engine:
    return _new_runtime(uses_threads=False)


def _new_runtime(*, uses_threads: bool) -> wasmtime.Engine:
    config = wasmtime.Config()
    for name, value in SETTINGS.items():
        setattr(config, name, value)
    config.parallel_compilation = uses_threads
    if sys.platform == "darwin":
        config.macos_use_mach_ports = False  # They need a thread, which does not survive a fork.
    return wasmtime.Engine(config)
