"""Says which names in a folder are not documents. Both `import` and `sync` pass over them."""

import re

_NEVER_A_DOCUMENT = re.compile(
    r"""
    \.                                                  # Hidden, as LibreOffice's lock files are.
    | ~\$                                               # Office's lock files.
    | (thumbs\.db | desktop\.ini | icon\r)\Z
    | (__macosx | __pycache__ | \$recycle\.bin | system\ volume\ information | lost\+found)\Z
    | (@eadir | \#recycle | \#snapshot | ~snapshot)\Z   # What file servers add to a share.
    | ontofn\.(toml\Z | db)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_TEMPORARY_ENDINGS = (".tmp", ".crdownload", ".part", ".partial", ".laccdb", "~")
# Excel saves to a name such as 5A3B1C00. Eight digits alone are more likely to be a date.
_EXCEL_TEMPORARY = re.compile(r"(?!\d{8})[0-9A-F]{8}")


def is_system_name(name: str) -> bool:
    """Return whether a file or folder is hidden, is a lock, or belongs to a system or a project."""
    return _NEVER_A_DOCUMENT.match(name) is not None


def is_temporary_file(name: str) -> bool:
    """Return whether a file has a name that programs use while they save or download."""
    if len(name) == 8 and _EXCEL_TEMPORARY.fullmatch(name):
        return True
    return name.lower().endswith(_TEMPORARY_ENDINGS)
