"""What one side did to the tokens of the base: which it kept, and what it put for the others."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

from functions.documents.paragraphs.merging.sentences import paired_tokens
from functions.documents.paragraphs.merging.tokens import Token


@dataclass(eq=False)
class Hunk:
    """Tokens that take the place of the base's `[start:end]`. Either list may be empty."""

    start: int
    end: int
    removed: list[Token]
    added: list[Token]

    @cached_property
    def key(self) -> Hashable:
        """What is equal for two hunks that make the same change."""
        return self.start, self.end, tuple(each.key for each in self.added)

    @property
    def changes_wording(self) -> bool:
        return any(each.is_wording for each in (*self.removed, *self.added))

    @property
    def is_computed(self) -> bool:
        """Whether it only updates the result of a field."""
        return all(each.is_computed for each in (*self.removed, *self.added))

    @property
    def removes_words(self) -> bool:
        return any(each.is_visible for each in self.removed)

    @property
    def adds_words(self) -> bool:
        return any(each.is_visible for each in self.added)


class Edits:
    def __init__(self, base: list[Token], tokens: list[Token]) -> None:
        self.tokens = tokens
        self.kept = dict(paired_tokens(base, tokens))
        """This side's version of each of the base's tokens that it has."""
        self.hunks: list[Hunk] = []
        positions = {token: at for side in (base, tokens) for at, token in enumerate(side)}
        old = new = 0
        for was, now in self.kept.items():
            old_end, new_end = positions[was], positions[now]
            if old < old_end or new < new_end:
                self.hunks.append(Hunk(old, old_end, base[old:old_end], tokens[new:new_end]))
            old, new = old_end + 1, new_end + 1

    def withdraw(self, hunks: set[Hunk], other: "Edits") -> None:
        """Leave it to the other side what becomes of the tokens that these hunks replace."""
        self.hunks = [each for each in self.hunks if each not in hunks]
        self.kept |= {x: other.kept[x] for each in hunks for x in each.removed if x in other.kept}
