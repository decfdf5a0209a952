"""Warns of new characters that a reader cannot see, or that reorder the text around them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

from functions.documents.addresses import Address
from functions.documents.compare.changes import Alert, Difference
from ontology.errors import counted

_DIRECTIONAL = "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"
_CONTROLS = "\0-\x08\x0b\x0e-\x1f\x7f-\x9f"
_ZERO_WIDTH = "\xad\u034f\u180e\u200b\u2028\u2029\u2060-\u2064\u206a-\u206f\ufeff"
_FILLERS = "\u115f\u1160\u3164\uffa0"
_TAGS = "\U000e0000-\U000e007f"
_JOINERS = "\u200c\u200d"
_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
# Persian, the Indic scripts and emoji need a joiner or a selector after some of their characters.
# These are suspect only after plain ASCII, or in a run.
_INVISIBLE = re.compile(
    f"[{_DIRECTIONAL}{_CONTROLS}{_ZERO_WIDTH}{_FILLERS}{_TAGS}]"
    f"|(?<![^\0-\x7f{_JOINERS}])[{_JOINERS}]"
    f"|(?<![^a-zA-Z {_SELECTORS}])[{_SELECTORS}]"
)
_REORDERING = re.compile(f"[{_DIRECTIONAL}]")


def invisible_character_alerts(changes: Iterable[Difference]) -> list[Alert]:
    """Return an alert for each sort of invisible character that the changes add."""
    found: dict[str, list[tuple[Address, str]]] = defaultdict(list)
    for change in changes:
        if new := _INVISIBLE.findall(change.after or ""):
            for character in Counter(new) - Counter(_INVISIBLE.findall(change.before or "")):
                found[_effect_of(character)].append((change.location, character))
    return [_alert(effect, places) for effect, places in found.items()]


def _effect_of(character: str) -> str:
    if _REORDERING.match(character):
        return "is invisible and can change the order in which the text is shown"
    return "is invisible"


def _alert(effect: str, places: list[tuple[Address, str]]) -> Alert:
    first, character = places[0]
    name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".rstrip()
    message = f"The new character {name} {effect}."
    if others := len({address for address, _ in places}) - 1:
        message += f" There are such characters in {counted(others, 'more place')}."
    return Alert(first, message)
