"""Runs code: in confined workers that reach data only by asking the host, or with no project."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from functions.execution.runners.in_process import (
        InProcessCodeInterpreter,
        InProcessCodeInterpreterResolver,
    )
    from functions.execution.runners.interface import CodeRunner, CodeRunResult
    from functions.execution.runners.resolvers import (
        CodeSessionResolver,
        SandboxedCodeInterpreterResolver,
    )
    from functions.execution.runners.sandboxed import CodeSession, SandboxedCodeInterpreter
    from functions.execution.rust.errors import (
        CompileError,
        DependencyNotFound,
        InvalidCode,
        Sandbox,
    )
    from functions.execution.rust.executor import RustConfig, RustExecutor

__all__ = [
    "CodeRunResult",
    "CodeRunner",
    "CodeSession",
    "CodeSessionResolver",
    "CompileError",
    "DependencyNotFound",
    "InProcessCodeInterpreter",
    "InProcessCodeInterpreterResolver",
    "InvalidCode",
    "RustConfig",
    "RustExecutor",
    "Sandbox",
    "SandboxedCodeInterpreter",
    "SandboxedCodeInterpreterResolver",
]

# Imported on first use, since the launcher of each program imports this package.
_HOMES = (
    *("runners.interface", "runners.in_process", "runners.sandboxed", "runners.resolvers"),
    *("rust.errors", "rust.executor"),
)


def __getattr__(name: str) -> object:
    modules = (import_module(f"{__name__}.{home}") for home in _HOMES if name in __all__)
    for module in modules:
        if hasattr(module, name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
