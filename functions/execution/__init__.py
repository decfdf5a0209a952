"""Runs code in confined workers, which reach data only by asking the host.

The names exported here are the runners, which run Python or Rust with no project.
"""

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

# Imported on first use, so that the launcher of a confined program starts quickly.
_HOMES = {
    "CodeRunResult": "functions.execution.runners.interface",
    "CodeRunner": "functions.execution.runners.interface",
    "CodeSession": "functions.execution.runners.sandboxed",
    "CodeSessionResolver": "functions.execution.runners.resolvers",
    "CompileError": "functions.execution.rust.errors",
    "DependencyNotFound": "functions.execution.rust.errors",
    "InProcessCodeInterpreter": "functions.execution.runners.in_process",
    "InProcessCodeInterpreterResolver": "functions.execution.runners.in_process",
    "InvalidCode": "functions.execution.rust.errors",
    "RustConfig": "functions.execution.rust.executor",
    "RustExecutor": "functions.execution.rust.executor",
    "Sandbox": "functions.execution.rust.errors",
    "SandboxedCodeInterpreter": "functions.execution.runners.sandboxed",
    "SandboxedCodeInterpreterResolver": "functions.execution.runners.resolvers",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
