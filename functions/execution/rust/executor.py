"""Checks, compiles and runs a piece of Rust code."""

import hashlib
import json
import os
import re
import secrets
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from functions.execution.host.backends import shared_sandbox
from functions.execution.host.supervisor import describe_exit
from functions.execution.runners.interface import CodeRunResult
from functions.execution.rust.errors import CompileError, DependencyNotFound, InvalidCode
from functions.execution.rust.toolchain import Toolchain, toolchain
from functions.execution.sandbox.backend import MB, Program, SandboxBackend
from functions.execution.sandbox.processes import new_folder
from functions.loading.config import Limits
from functions.loading.value_limits import ValueLimits
from ontology.errors import InvalidValue, LimitExceeded

# serde_json reads no deeper, and holds a long integer in a 64-bit float.
INPUT_LIMITS = ValueLimits(levels=127, digits=308)
_SIGNATURE = "fn run(input: serde_json::Value) -> serde_json::Value"
# This is appended to the code, so that rustc's line numbers match the author's.
_MAIN = """
fn main() {
    let input = serde_json::from_reader(std::io::stdin().lock()).expect("the input is JSON");
    let value: serde_json::Value = run(input);
    std::fs::write("result.json", value.to_string()).expect("the result can be written");
}
"""
_UNKNOWN_CRATE = re.compile(
    r"(?:(?:undeclared|unlinked|missing) crate(?: or module)?|crate for) `(\w+)`"
)
_LARGEST_RESULT_MB = 64
_MOST_BINARIES = 200
_COMPILER_MEMORY_MB = 8192  # This limits address space, of which rustc reserves a lot.


def _default_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ontofn", "rust")


@dataclass(frozen=True)
class RustConfig:
    """The cache and the limits of a `RustExecutor`."""

    cache: Path = field(default_factory=_default_cache)
    """The folder that keeps serde_json and the compiled programs."""
    compile_seconds: float = 120
    """The time allowed for each run of rustc."""
    memory_mb: int = 2048
    """The memory that the compiled program may use."""
    code_kb: int = 1024
    """The size of the longest source code that is accepted."""


class RustExecutor:
    """Compiles and runs Rust code, with both the compiler and the program confined."""

    def __init__(
        self, backend: SandboxBackend | None = None, config: RustConfig | None = None
    ) -> None:
        self._backend = backend or shared_sandbox(Limits())
        self._config = config or RustConfig()

    def execute(self, code: str, input: Any = None, timeout: float = 60) -> CodeRunResult:
        """Call the code's `fn run(input: serde_json::Value) -> serde_json::Value`.

        `input` and the result are JSON data. `timeout` is in seconds, and does not include
        compiling. A panic or a timeout is returned as a failed result. Code that cannot be built
        raises `InvalidCode`, `CompileError` or `DependencyNotFound`.
        """
        self._check_code(code)
        INPUT_LIMITS.check(input, "The input")
        try:
            given = json.dumps(input, allow_nan=False).encode()
        except (TypeError, ValueError) as error:
            raise InvalidValue(f"The input must be JSON data: {error}.") from None
        binary = str(self._binary_for(code + _MAIN))
        with new_folder() as folder:
            program = Program(
                [binary],
                folder,
                [binary],
                timeout_seconds=timeout,
                memory_mb=self._config.memory_mb,
            )
            try:
                done = self._backend.run_program(program, given)
            except LimitExceeded as error:
                return CodeRunResult(False, error.message)
            if done.exit_code:
                failure = (
                    f"The program {describe_exit(done.exit_code)}.\n{done.output.strip()[-2000:]}"
                )
                return CodeRunResult(False, failure.strip(), done.output)
            return _result_in(Path(folder, "result.json"), done.output)

    def _check_code(self, code: str) -> None:
        """Raise `InvalidCode` if the code is too long, has no `run`, or has a `main`."""
        if len(code.encode(errors="replace")) > self._config.code_kb * 1024:
            raise InvalidCode(f"The code is too long (code_kb = {self._config.code_kb}).")
        if not re.search(r"\bfn\s+run\s*[(<]", code) or re.search(r"(?m)^fn\s+main\s*\(", code):
            raise InvalidCode(f"The code must define `{_SIGNATURE}`, and no `main`.")

    def _binary_for(self, source: str) -> Path:
        """Return the cached program for this source, compiling it first if there is none."""
        tools = toolchain(Path(self._config.cache).resolve())
        encoded = source.encode(errors="replace")
        binary = tools.cache / "programs" / hashlib.sha256(encoded).hexdigest()
        if not binary.exists():
            with new_folder() as folder:
                Path(folder, "code.rs").write_bytes(encoded)
                self._compile(tools, folder, "--emit=metadata")
                self._compile(tools, folder, "-O", "-C", "strip=symbols", "-o", "program")
                _store_in_cache(Path(folder, "program"), binary)
        return binary

    def _compile(self, tools: Toolchain, folder: str, *options: str) -> None:
        """Run rustc, confined, on `code.rs` in a folder. Raise an error if it fails."""
        serde_json = next(tools.libraries.glob("libserde_json-*.rlib"))
        command = [str(tools.rustc), "code.rs", "--edition=2021", "--color=never", "-A", "warnings"]
        command += ["-L", f"dependency={tools.libraries}", "--extern", f"serde_json={serde_json}"]
        program = Program(
            [*command, *options],
            folder,
            tools.readable,
            {"PATH": "/usr/bin:/bin", "TMPDIR": folder, "LANG": "C"},
            may_spawn=True,
            timeout_seconds=self._config.compile_seconds,
            memory_mb=_COMPILER_MEMORY_MB,
        )
        try:
            done = self._backend.run_program(program)
        except LimitExceeded:
            raise CompileError("rustc needed too much time or space. Simplify the code.") from None
        if done.exit_code and (crate := _UNKNOWN_CRATE.search(done.output)):
            raise DependencyNotFound(
                f"There is no crate {crate[1]}. Use only std and serde_json.\n{done.output.strip()}"
            )
        if done.exit_code:
            raise CompileError(done.output.strip())


def _store_in_cache(built: Path, binary: Path) -> None:
    """Copy a program into the cache, and delete the oldest programs beyond `_MOST_BINARIES`.

    The host does the copying, so that nothing confined ever writes to the cache.
    """
    binary.parent.mkdir(exist_ok=True)
    by_age = sorted(binary.parent.glob("[!.]*"), key=lambda path: path.stat().st_mtime)
    for old in by_age[:-_MOST_BINARIES]:
        old.unlink(missing_ok=True)
    draft = Path(shutil.copyfile(built, binary.with_name(f".{secrets.token_hex(8)}")))
    draft.chmod(0o500)
    draft.replace(binary)


def _result_in(path: Path, output: str) -> CodeRunResult:
    """Read the result file that a program wrote. A missing or oversized file is a failure."""
    try:
        if path.stat().st_size > _LARGEST_RESULT_MB * MB:
            return CodeRunResult(False, f"The result is over {_LARGEST_RESULT_MB} MB.", output)
        return CodeRunResult(True, None, output, json.loads(path.read_bytes()))
    except (OSError, ValueError, RecursionError):
        return CodeRunResult(False, "The program ended before `run` returned a value.", output)
