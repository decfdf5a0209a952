"""Reads and writes numbers as a legacy form field shows them."""

import re
from dataclasses import dataclass

from functions.documents.workbook.reading.display import displayed

_SWAPPED = str.maketrans(".,", ",.")
_DIGITS = re.compile(r"[#0](?:[#0.,]*[#0])?|%|;")
_NUMBER = re.compile(r"(\D*?)(\d{1,15}(?:\.\d+)?|\.\d+)(\D*)")


@dataclass(frozen=True)
class NumberFormat:
    pattern: str
    """Such as "$#,##0.00;($#,##0.00)". It has the separators of its author's language."""

    def show(self, number: float) -> str:
        """Return a number in this format."""
        if not self.pattern:
            return str(number)
        # Apart from its literal text, which needs no quotes here, it is a format of Excel's.
        pieces = re.split(f"({_DIGITS.pattern})", self._with_points(self.pattern))
        code = "".join(x if n % 2 or not x else _quoted(x) for n, x in enumerate(pieces))
        return self._with_points(displayed(number, code))

    def read(self, text: str) -> float | None:
        """Return the number that a text shows, or None."""
        match = _NUMBER.fullmatch(re.sub(r"[,\s]", "", self._with_points(text)))
        if match is None:
            return None
        is_negative = "-" in match[1] or "(" in match[1] or match[3].startswith("-")
        return float(f"{'-' if is_negative else ''}{match[2]}{'e-2' if '%' in match[3] else ''}")

    def read_exactly(self, text: str) -> float | None:
        """Return the number that this format shows as just this text, or None."""
        number = self.read(text)
        return number if number is not None and self.show(number) == text else None

    def _with_points(self, text: str) -> str:
        """Swap points and commas, if this format has a decimal comma."""
        return text.translate(_SWAPPED) if re.search(r"#\.##0|0,0{1,2}\b", self.pattern) else text


def _quoted(literal: str) -> str:
    return '"' + re.sub("['\"]", "", literal) + '"'
