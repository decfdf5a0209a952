"""Says which paths every system can hold, and which paths some system would take for the same."""

import re
import unicodedata

_MAX_NAME_BYTES = 255
_MAX_PATH_BYTES = 1024
MAX_DEPTH = 64

_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|\Z)", re.I)
_SHORT_ALIAS = re.compile(r"(?=[^.]{3,8}(\.[^.]{1,3})?\Z)[^. ]+~[0-9]+(\.|\Z)")
_FORBIDDEN_ON_WINDOWS = '<>:"|?*'
# Samba and macOS store the characters that Windows forbids in Unicode's private use area.
_UNPRINTABLE = {"Cc", "Cf", "Co", "Cs", "Zl", "Zp"}
_JOINERS = "\u200c\u200d"  # Persian, the Indic scripts and emoji need these.


def why_outside(path: str) -> str | None:
    """Return why a key is not the path of a file inside a folder, or None if it is."""
    parts = path.split("/")
    if path.startswith("/"):
        return "It is an absolute path. Give a path inside the folder, such as 'reports/q1.docx'."
    if ".." in parts:
        return "It has '..' in it. Give a path inside the folder, such as 'reports/q1.docx'."
    if "" in parts or "." in parts:
        return "It has an empty part, or a '.' part. Write it like 'reports/q1.docx'."
    if "\0" in path:
        return "It has the character U+0000 in it. Leave that out."
    if len(parts) > MAX_DEPTH:
        return f"It is more than {MAX_DEPTH} folders deep. Use fewer."
    return None


def why_not_portable(name: str) -> str | None:
    """Return why Windows or macOS cannot hold a file or folder of this name, or None."""
    if "\\" in name:
        return "It has a backslash in it. Separate folders with '/'."
    for character in name:
        if character in _FORBIDDEN_ON_WINDOWS:
            return f"Windows does not allow {character!r} in a name. Use '-' or '_' instead."
        if unicodedata.category(character) in _UNPRINTABLE and character not in _JOINERS:
            return f"It has the unprintable character U+{ord(character):04X} in it. Leave that out."
    if name.endswith(".") or name != name.strip():
        return "Windows drops a space at either end of a name, and a final dot. Leave it out."
    if device := _DEVICE.match(name):
        return f"Windows keeps the name {device[1].upper()} for a device. Choose another name."
    if _SHORT_ALIAS.match(name):
        return "Windows uses names like REPORT~1.DOC as aliases of other files. Leave out the '~'."
    if len(name.encode()) > _MAX_NAME_BYTES:
        return f"A name can have at most {_MAX_NAME_BYTES} bytes in UTF-8. Shorten it."
    return None


def why_too_long(path: str) -> str | None:
    """Return why a whole path is too long for macOS, or None."""
    if len(path.encode(errors="replace")) > _MAX_PATH_BYTES:
        return f"A path can have at most {_MAX_PATH_BYTES:,} bytes in UTF-8. Shorten it."
    return None


def folded(path: str) -> str:
    """Return a form that is equal for paths that differ only by case or Unicode normalisation."""
    if path.isascii():
        return path.lower()
    # Windows compares capitals, so it also takes the Turkish dotless i for an i.
    letters = unicodedata.normalize("NFD", unicodedata.normalize("NFD", path).upper().casefold())
    return letters.translate(dict.fromkeys(map(ord, _JOINERS)))


def prefixes(path: str) -> list[str]:
    """Return each folder that leads to a path, the outermost first, and then the path itself."""
    parts = path.split("/")
    return ["/".join(parts[:count]) for count in range(1, len(parts) + 1)]


def extension(path: str) -> str:
    """Return a file's extension as Windows reads it, in lower case and without the dot."""
    _, dot, ending = folded(path).rpartition("/")[2].rstrip(". ").rpartition(".")
    return ending if dot else ""
