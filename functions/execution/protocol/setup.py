"""What the host tells a sandbox once, when it starts it."""

from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from functions.loading.code import Source
from functions.loading.config import CodeSettings, Limits


@dataclass(frozen=True)
class Setup:
    """The code, limits and readable paths of a sandbox. The defaults are for no project."""

    code: CodeSettings = field(default_factory=lambda: CodeSettings(modules=[]))
    folder: Path | None = None
    """The project's folder, which paths in messages are relative to. It is never opened."""
    sources: list[Source] = field(default_factory=list)
    limits: Limits = field(default_factory=Limits)
    preload: list[str] = field(default_factory=list)
    live_folders: dict[str, str] = field(default_factory=dict)
    """As in `Catalog`. The folders' paths are not told."""
    read: list[Path] = field(default_factory=list)
    private: list[Path] = field(default_factory=list)
    """Paths that must be out of the sandbox's reach."""
    confined: bool = True


setups = TypeAdapter(Setup)
