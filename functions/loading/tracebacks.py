"""Formats tracebacks for the author of the code: their own lines, and none of ontofn's."""

import linecache
import re
import sysconfig
from functools import cache
from pathlib import Path
from traceback import FrameSummary, StackSummary, TracebackException

import ontology
from functions.loading.error_hints import hint_for
from functions.loading.server_paths import without_server_paths

CODE_FILENAME = "<code>"
_LIBRARY_FOLDERS = {"site-packages", "dist-packages", "ontology_sdk", "foundry_sdk_runtime"}


def describe_failure(error: BaseException) -> str:
    """Return an exception's traceback, with a hint if there is one.

    It has only the author's frames, and its paths are shortened as `server_paths` describes.
    """
    trace = TracebackException.from_exception(error)
    _keep_users_frames(trace)
    if isinstance(error, SyntaxError) and not error.text:  # The compiler looks only in real files.
        trace.text = linecache.getline(error.filename or "", error.lineno or 0)
    text = re.sub(r"(?m)^ontology\.errors\.", "", encodable("".join(trace.format()).rstrip()))
    text = without_server_paths(text)
    in_agent_code = any(frame.filename == CODE_FILENAME for frame in trace.stack[-1:])
    hint = hint_for(error, in_agent_code)
    return f"{text}\nHint: {hint}" if hint else text


def encodable(text: str) -> str:
    """Return text with any lone surrogate, which JSON cannot carry, written as an escape."""
    return text.encode(errors="backslashreplace").decode()


def _keep_users_frames(trace: TracebackException) -> None:
    """Drop libraries' frames from a traceback, and any cause that is then left with no frames."""
    trace.stack = StackSummary.from_list([frame for frame in trace.stack if _is_users(frame)])
    for member in trace.exceptions or ():
        _keep_users_frames(member)
    for link in ("__cause__", "__context__"):
        if (earlier := getattr(trace, link)) is not None:
            _keep_users_frames(earlier)
            if not earlier.stack:
                setattr(trace, link, None)


def _is_users(frame: FrameSummary) -> bool:
    name = frame.filename
    if name.startswith("<"):
        return not name.startswith(("<frozen", "<sqlalchemy"))
    path = Path(name)
    return path.is_absolute() and not is_library_file(path)


def is_library_file(path: Path) -> bool:
    """Return whether a file belongs to Python, to an installed library or to ontofn."""
    return bool(_LIBRARY_FOLDERS & set(path.parts)) or any(
        path.is_relative_to(root) for root in _library_roots()
    )


@cache
def _library_roots() -> list[Path]:
    roots = [sysconfig.get_path("stdlib"), str(Path(__file__).parents[1]), *ontology.__path__]
    return [Path(root) for root in roots]
