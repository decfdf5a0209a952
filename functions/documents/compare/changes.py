"""One text before and after, and how to show it briefly."""

from dataclasses import dataclass

_LONGEST_SHOWN = 240


@dataclass(frozen=True)
class Difference:
    address: str
    before: str | None
    after: str | None

    def __str__(self) -> str:
        same = _shared_start(self.before or "", self.after or "")
        start = max(0, same - 40) if len(self.before or "") > _LONGEST_SHOWN else 0
        old, new = (_excerpt(each, start) for each in (self.before, self.after))
        return f"{self.address}: {old} -> {new}"

    def shortened(self, longest: int) -> "Difference":
        """Long texts are kept from just before the place where they differ."""
        before, after = self.before or "", self.after or ""
        if max(len(before), len(after)) <= longest:
            return self
        start = max(0, _shared_start(before, after) - 40)
        old, new = (
            x and "…" * (start > 0) + x[start : start + longest] + "…" * (len(x) > start + longest)
            for x in (self.before, self.after)
        )
        return Difference(self.address, old, new)


def _shared_start(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))


def _excerpt(text: str | None, start: int) -> str:
    if text is None:
        return "nothing"
    shown = repr(text[start : start + _LONGEST_SHOWN])
    return "..." * (start > 0) + shown + "..." * (len(text) > start + _LONGEST_SHOWN)
