"""Reads the code of a field, such as `REF _Ref12 \\r \\h`."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

CASES: dict[str, Callable[[str], str]] = {
    "upper": str.upper,
    "lower": str.lower,
    "caps": str.title,
    "firstcap": lambda text: text[:1].upper() + text[1:],
}
"""What each `\\*` switch that changes case does to a text."""
BUILT_IN_BOOKMARKS = ("_top", "_goback")

_WORD = re.compile(r'(\\\S)|["“]([^"”]*)["”]|([^\s"\\]+)')
_KEEP_THE_TEXT = ("mergeformat", "charformat")


class Code(NamedTuple):
    kind: str
    """Its first word in capitals, such as "REF"."""
    subject: str
    """The word after that, such as a bookmark's name, or "" if a switch comes first."""
    switches: dict[str, str]
    """The word after each switch, or "", by the switch's letter."""
    formats: tuple[str, ...]
    """The word after each `\\*` that changes the text, such as "Upper" or "roman"."""

    @property
    def bookmark(self) -> str | None:
        """The name, in lower case, of the bookmark that it points at."""
        if self.kind in ("REF", "PAGEREF", "NOTEREF"):
            return self.subject.casefold() or None
        is_internal = self.kind == "HYPERLINK" and not self.subject
        return self.switches.get("l", "").casefold() or None if is_internal else None

    @property
    def asks_for_a_number(self) -> bool:
        """Whether it shows the number of a paragraph."""
        return self.kind == "REF" and not self.switches.keys().isdisjoint("nrw")

    @property
    def quotes_a_bookmark(self) -> bool:
        """Whether it shows the text of a bookmark."""
        return self.kind == "REF" and self.switches.keys().isdisjoint("nrwp")

    @property
    def is_formula(self) -> bool:
        return self.kind == "IF" or self.kind.startswith("=")


@lru_cache(maxsize=4096)
def parsed(code: str) -> Code:
    """Return what a field's code says."""
    words, formats, switch = [], [], None
    switches: dict[str, str] = {}
    for flag, quoted, bare in _WORD.findall(code):
        if flag:
            switch = flag[1].lower()
            switches.setdefault(switch, "")
        elif switch is None:
            words.append(quoted or bare)
        elif switch != "*":
            switches[switch] = quoted or bare
        elif bare.lower() not in _KEEP_THE_TEXT:
            formats.append(quoted or bare)
    kind, subject, *_ = *words, "", ""
    return Code(kind.upper(), subject, switches, tuple(formats))
