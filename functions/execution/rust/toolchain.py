"""Finds rustc, and builds serde_json for it once. No user's code is involved here."""

import hashlib
import shutil
import subprocess
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from functions.execution.rust.errors import DependencyNotFound

_DEBIAN_CRATES = Path("/usr/share/cargo/registry")
_MANIFEST = """\
[package]
name = "dependencies"
version = "0.0.0"
edition = "2021"
[lib]
path = "lib.rs"
[dependencies]
serde_json = "1"
[workspace]
"""
_INSTALL = "Install Rust from https://rustup.rs"
_LINKER = "/usr/bin/cc"
# The linker, and what it runs and reads.
_LINKER_PATHS = ("/usr/bin", "/usr/libexec", "/Library/Developer/CommandLineTools")


@dataclass(frozen=True)
class Toolchain:
    """An installed rustc, and the folder in which what it builds is cached."""

    sysroot: Path
    cache: Path
    """A folder for just this version of rustc."""

    @property
    def rustc(self) -> Path:
        return self.sysroot / "bin/rustc"

    @property
    def libraries(self) -> Path:
        """The folder that holds the compiled serde_json and its dependencies."""
        return self.cache / "libraries"

    @property
    def readable(self) -> list[str]:
        """The paths that rustc may read. The whole sysroot is not one: on Debian it is /usr."""
        return [*map(str, (self.rustc, self.sysroot / "lib", self.libraries)), *_LINKER_PATHS]


def missing_programs() -> list[str]:
    """Return the programs that running Rust needs and this machine lacks."""
    return [program for program in ("rustc", "cargo", _LINKER) if not shutil.which(program)]


@cache
def toolchain(cache_root: Path) -> Toolchain:
    """Return the installed toolchain, building serde_json for it on first use."""
    sysroot = _run("rustc", "--print", "sysroot")
    version = _run("rustc", "-vV")
    if not shutil.which(_LINKER):
        raise DependencyNotFound("Rust needs a C linker at /usr/bin/cc. Install gcc or clang.")
    found = Toolchain(Path(sysroot), cache_root / hashlib.sha256(version.encode()).hexdigest()[:16])
    if not found.libraries.is_dir():
        _build_serde_json(found)
    return found


def _build_serde_json(found: Toolchain) -> None:
    """Build serde_json into the cache, from Debian's sources if present and else from crates.io."""
    found.cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=found.cache) as name:
        folder = Path(name)
        (folder / "Cargo.toml").write_text(_MANIFEST)
        (folder / "lib.rs").touch()
        options = ["--manifest-path", f"{folder}/Cargo.toml", "--target-dir", name]
        if any(_DEBIAN_CRATES.glob("serde_json-*")):
            options += ["--offline", "--config", 'source.crates-io.replace-with="debian"']
            options += ["--config", f'source.debian.directory="{_DEBIAN_CRATES}"']
        _run("cargo", "build", "--release", "--quiet", *options)
        built = folder / "libraries"
        built.mkdir()
        for library in folder.rglob("lib*-*.r[lm]*"):
            shutil.copy(library, built)
        with suppress(OSError):  # Another process has built it meanwhile.
            built.rename(found.libraries)


def _run(program: str, *arguments: str) -> str:
    """Run rustc or cargo unconfined, and return its output.

    Raise `DependencyNotFound` on failure.
    """
    try:
        done = subprocess.run([program, *arguments], capture_output=True, text=True, timeout=600)
    except (OSError, subprocess.TimeoutExpired):
        raise DependencyNotFound(f"{program} is missing, or does not answer. {_INSTALL}.") from None
    if done.returncode:
        mend = "Where crates.io is out of reach, install Debian's librust-serde-json-dev"
        raise DependencyNotFound(
            f"{program} failed: {done.stderr.strip()[-500:]}\n"
            f"{mend if program == 'cargo' else _INSTALL}."
        )
    return done.stdout.strip()
