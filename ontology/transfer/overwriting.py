"""Reads the files that are in an export's way, and words its refusal to overwrite them."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from ontology.errors import Refused, listing

_MOST_NAMED = 10


def digest_on_disk(path: Path) -> str | None:
    """Return the SHA-256 of a file, or None if it is no plain file or cannot be read."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def refusal_to_overwrite(
    *, unknown: Sequence[Path], held: Sequence[Path], table: Path | None
) -> Refused:
    """Return the error for an export that finds files in its way.

    The project has no copy of the `unknown` files, and has one of the `held` files.
    """
    lines = ["Nothing was written, since files would be overwritten."]
    if table:
        lines.append(f"{table} already exists.")
    if unknown:
        lines.append(
            "These differ from every version that the project holds, so they may be someone's "
            f"newer work, and overwriting them could not be undone: {_named(unknown)}."
        )
    if held:
        lines.append(
            f"These are merely older or other versions that the project holds: {_named(held)}."
        )
    if unknown:
        lines.append("Export to another folder.")
    else:
        lines.append("To overwrite, pass --force.")
    if unknown or held:
        lines[-1] += (
            " To keep a folder and the project in step, with the changes of both, run "
            "`ontofn init --from FOLDER --sync` once, and then `ontofn sync`."
        )
    return Refused("\n".join(lines))


def _named(paths: Sequence[Path]) -> str:
    return listing([*map(str, paths)], _MOST_NAMED)
