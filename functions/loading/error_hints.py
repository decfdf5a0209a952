"""Suggests the likely mend for mistakes that Python's own message does not explain."""

import re

from ontology.context import current_registry
from ontology.errors import no_such
from ontology.visible_names import current_names

_FILES = (
    "The sandbox can write only to its temporary folder, the working directory, and cannot read "
    "the project's. Read a file from a media property with .get_media_content(), and store one "
    "with client.ontology.media.upload_media(body=..., filename=...)."
)
_NO_ESCAPE = "The sandbox has no network, and cannot start programs or processes."

# Matched against "ExceptionName: message".
_ANYWHERE = {
    r"SystemExit": "sys.exit() counts as a failure. Let the code run to its end instead.",
    r"EOFError: EOF when reading": "There is nobody to answer input(). Pass data as a parameter.",
    r"ModuleNotFoundError": (
        "The sandbox has the installed libraries and the project's loaded modules. Install the "
        "library, or add the module to `modules` or [sandbox] `preload` in ontofn.toml."
    ),
    r"TypeError: TypeEdits.edit\(\) got": "Assign to what edit() returns: edit(key).name = value.",
    r"TypeError: (object of type '\w+ObjectSet' has no len|'\w+ObjectSet' object is not subs)": (
        "An object set is lazy. Count it with .count().compute(), and list it with .take(n)."
    ),
    r"OSError: \[Errno 27\]": "A file in the temporary folder passed [limits] uploads_mb.",
    r"MemoryError": "The code passed [limits] memory_mb. Work in smaller pieces.",
    r"(SyntaxError|IndentationError|TabError)": "Correct the line shown, and try again.",
    r"AttributeError: module 'datetime' has no attribute '(\w+)'": (
        r"`datetime` is the module here. Write datetime.datetime.\1."
    ),
    r"TypeError: Object of type \w+ is not JSON serializable": "Pass default=str to json.dumps.",
    r"PermissionError: \[Errno 13\]": _FILES,
    r"(PermissionError|URLError): .*\[Errno 1\]|(gaierror|URLError): ": _NO_ESCAPE,
    r"TypeError: unsupported operand(?=.*'decimal.Decimal')(?=.*'float')": (
        "Decimal and float do not mix. Write Decimal('1.1'), after `from decimal import Decimal`."
    ),
    r"\w+: Media has no attribute '(read|seek|tell|seekable)'|TypeError: .*not Media$": (
        "Open a file's content, not the Media itself: Document(media.get_media_content())."
    ),
}
_IN_AGENT_CODE = {
    r"NameError": (
        "Calls share no state: each starts with a fresh namespace, so define or import in this "
        "call every name that it uses."
    ),
    r"TypeError: 'module' object is not callable": (
        "`datetime` and `Image` are modules here. Write datetime.datetime(...) or Image.open(...)."
    ),
    r"FileNotFoundError|PackageNotFoundError": _FILES,
}
_SDK_IMPORT = re.compile(
    r"ImportError: cannot import name '(\w+?)(ObjectSet)?' from 'ontology_sdk\."
)


def hint_for(error: BaseException, in_agent_code: bool) -> str | None:
    """Return a hint for an exception, or None. Some hints apply only to an agent's code."""
    try:
        summary = f"{type(error).__name__}: {error}"[:1000]
    except Exception:  # The user's own __str__ is broken, which the traceback already says.
        return None
    match = _SDK_IMPORT.match(summary)
    registry = current_registry.peek()
    if match and registry:
        visible = current_names.get().types(registry.types)
        return no_such("The ontology", "object type", match[1], visible)
    hints = (_ANYWHERE | _IN_AGENT_CODE) if in_agent_code else _ANYWHERE
    for pattern, hint in hints.items():
        if match := re.match(pattern, summary):
            return match.expand(hint)
    return None
