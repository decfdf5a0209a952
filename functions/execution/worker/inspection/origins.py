"""Finds which of the files that a run read is the earlier version of a file that it made."""

import re
from collections.abc import Sequence
from contextlib import suppress

from functions.documents.comparing import compare
from functions.execution.worker.inspection.versions import Version

_TEMPLATE_TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|«.*?»")
_MOST_TAGGED = 200


def origin_of(new: Version, sources: Sequence[Version]) -> Version | None:
    """Return the first source with the file's name, or else the first whose text it keeps.

    The name comes first, since files that were made from one template share most of their text.
    But a redline is like both its versions, and its origin is the one that it tracks changes to.
    """
    namesakes = [each for each in sources if each.filename == new.filename]
    similar = (each for each in sources if each not in namesakes and _keeps_text(new, each))
    likeliest = namesakes[0] if namesakes else next(similar, None)
    if new.has_tracked_changes and sources != [likeliest]:
        return _redlined(new, sources, likeliest) or likeliest
    return likeliest


def _redlined(
    new: Version, sources: Sequence[Version], likeliest: Version | None
) -> Version | None:
    """Return the source with the fewest untracked changes, of those with mostly tracked ones."""
    untracked: dict[Version, int] = {}
    for source in sorted(sources, key=lambda each: each is not likeliest):
        with suppress(Exception):  # A source that cannot be compared is not the origin.
            if source.package and new.package and new.is_same_kind(source):
                changes = compare(source.package, new.package).changes
                count = sum(not each.is_tracked for each in changes)
                if source is likeliest or 2 * count < len(changes):
                    untracked[source] = count
    return min(untracked, key=untracked.__getitem__, default=None)


def _keeps_text(new: Version, source: Version) -> bool:
    """Return whether a file has half of an Office file's text. A summary keeps less than that."""
    if not new.is_same_kind(source) or not source.texts:
        return False
    missing = source.texts - new.texts
    tagged = sorted(each for each in missing if _TEMPLATE_TAG.search(each))[:_MOST_TAGGED]
    whole = "\n".join(new.texts) if tagged else ""
    filled = sum(_is_filled_in(each, whole) for each in tagged)
    return 2 * (len(missing) - filled) <= len(source.texts)


def _is_filled_in(tagged: str, text: str) -> bool:
    """Return whether a text has the words that a template's paragraph has around its tags."""
    words = [each for each in _TEMPLATE_TAG.split(tagged) if each.strip()]
    return bool(words) and all(each in text for each in words)
