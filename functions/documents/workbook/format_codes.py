"""Parses number format codes, such as `#,##0.00;[Red](#,##0.00)`, and lists the built-in ones."""

import operator
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

GENERAL = "General"

BUILT_IN_FORMATS = {
    0: GENERAL,
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    5: '"$"#,##0_);("$"#,##0)',
    6: '"$"#,##0_);[Red]("$"#,##0)',
    7: '"$"#,##0.00_);("$"#,##0.00)',
    8: '"$"#,##0.00_);[Red]("$"#,##0.00)',
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    14: "m/d/yyyy",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: "m/d/yyyy h:mm",
    37: "#,##0_);(#,##0)",
    38: "#,##0_);[Red](#,##0)",
    39: "#,##0.00_);(#,##0.00)",
    40: "#,##0.00_);[Red](#,##0.00)",
    41: r'_(* #,##0_);_(* \(#,##0\);_(* "-"_);_(@_)',
    42: r'_("$"* #,##0_);_("$"* \(#,##0\);_("$"* "-"_);_(@_)',
    43: r'_(* #,##0.00_);_(* \(#,##0.00\);_(* "-"??_);_(@_)',
    44: r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)',
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
    49: "@",
    # East Asian. Each language has its own form of these, and the file does not name one.
    **dict.fromkeys((27, 34, 36, 50, 52, 55, 57), 'yyyy"年"m"月"'),
    **dict.fromkeys((28, 29, 35, 51, 53, 54, 56, 58), 'm"月"d"日"'),
    30: "m/d/yy",
    31: 'yyyy"年"m"月"d"日"',
    32: 'h"時"mm"分"',
    33: 'h"時"mm"分"ss"秒"',
    # Thai, in Western digits.
    59: "0",
    60: "0.00",
    61: "#,##0",
    62: "#,##0.00",
    67: "0%",
    68: "0.00%",
    69: "# ?/?",
    70: "# ??/??",
    71: "d/m/bbbb",
    72: "d-mmm-bb",
    73: "d-mmm",
    74: "mmm-bb",
    75: "h:mm",
    76: "h:mm:ss",
    77: "d/m/bbbb h:mm",
    78: "mm:ss",
    79: "[h]:mm:ss",
    80: "mm:ss.0",
    81: "d/m/bb",
}
"""The code that each id stands for unless the file defines it, as in the United States."""

REGIONAL_DATE_IDS = frozenset({14, 22, *range(27, 37), *range(50, 59)})
"""The built-in dates whose order and words are those of the reader's computer."""

TokenKind = Literal[
    "literal", "digit", "point", "comma", "percent", "exponent", "slash", "text", "general", "date"
]

_TOKEN = re.compile(
    r"""
      "(?P<quoted>[^"]*)"? | [\\!](?P<escaped>.) | _(?P<space>.) | \*(?P<repeated>.)
    | (?P<general>general|g/標準|g/通用格式) | (?P<exponent>e[+-]) | (?P<calendar>b[12])
    | (?P<date>\[(?:h+|m+|s+)\]|am/pm|a/p|上午/下午|y+|m+|d+|h+|s+|e+|b+|g+|a{3,})
    | \[(?P<bracketed>[^\[\]]*)\] | (?P<other>.)
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_KINDS_BY_CHARACTER: dict[str, TokenKind] = {
    "0": "digit",
    "#": "digit",
    "?": "digit",
    ".": "point",
    ",": "comma",
    "%": "percent",
    "/": "slash",
    "@": "text",
}
_CONDITION = re.compile(r"(<=|>=|<>|<|>|=)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_COLOUR_NAMES = ("black", "white", "red", "green", "blue", "yellow", "magenta", "cyan")
_FIRST_PALETTE_INDEX = 8
_SYSTEM_CODES = {
    "f800": "dddd, mmmm d, yyyy",
    "x-sysdate": "dddd, mmmm d, yyyy",
    "f400": "h:mm:ss AM/PM",
    "x-systime": "h:mm:ss AM/PM",
}
_LONGEST_CODE = 255  # Excel's limit.


class Token(NamedTuple):
    kind: TokenKind
    text: str


class Condition(NamedTuple):
    """Such as `[>=100]`."""

    comparison: str
    bound: float

    def holds(self, number: float) -> bool:
        return bool(_COMPARISONS[self.comparison](number, self.bound))

    @property
    def is_only_for_negatives(self) -> bool:
        if self.comparison == "<":
            return self.bound <= 0
        return self.comparison in ("<=", "=") and self.bound < 0


@dataclass(frozen=True)
class FormatSection:
    """What lies between two semicolons of a code."""

    tokens: tuple[Token, ...]
    condition: Condition | None = None
    colour_index: int | None = None
    """The place in the workbook's palette of the colour that it gives, such as `[Red]`."""

    @cached_property
    def kinds(self) -> frozenset[TokenKind]:
        return frozenset(token.kind for token in self.tokens)

    @property
    def shows_value(self) -> bool:
        """Whether what it displays depends on the value, rather than being a fixed text."""
        return not self.kinds.isdisjoint(("digit", "text", "general", "date"))


_GENERAL_SECTION = FormatSection((Token("general", GENERAL),))
_TEXT_SECTION = FormatSection((Token("text", "@"),))
_NO_SECTION_FITS = FormatSection((Token("literal", "########"),))


@dataclass(frozen=True)
class NumberFormat:
    for_numbers: tuple[FormatSection, ...]
    for_text: FormatSection

    def section_for(self, number: float) -> tuple[FormatSection, bool]:
        """Return the section that displays a number, and whether a minus sign goes before it."""
        sections = self.for_numbers
        if len(sections) == 1 and sections[0].condition is None:
            return sections[0], number < 0
        for index, section in enumerate(sections):
            condition = section.condition or self._implied_condition(index)
            if condition is None or condition.holds(number):
                has_own_sign = condition is not None and condition.is_only_for_negatives
                return section, number < 0 and not has_own_sign
        return (_GENERAL_SECTION, number < 0) if len(sections) == 1 else (_NO_SECTION_FITS, False)

    def _implied_condition(self, index: int) -> Condition | None:
        has_third = len(self.for_numbers) > 2
        if index == 0:
            return Condition(">" if has_third else ">=", 0)
        if index == 1 and (has_third or self.for_numbers[0].condition is None):
            return Condition("<", 0)
        return None


@lru_cache(maxsize=1024)
def parse_format(code: str) -> NumberFormat:
    """Return what a code means. Whatever is not understood in it counts as literal text."""
    groups: list[list[re.Match[str]]] = [[]]
    for match in _TOKEN.finditer(code[:_LONGEST_CODE] or GENERAL):
        if match["other"] == ";":
            groups.append([])
        else:
            groups[-1].append(match)
    sections = [_section(group) for group in groups[:4]]
    has_text_section = len(sections) == 4 or "text" in sections[-1].kinds
    for_text = sections.pop() if has_text_section else _TEXT_SECTION
    return NumberFormat(tuple(sections) or (_GENERAL_SECTION,), for_text)


def _section(matches: list[re.Match[str]]) -> FormatSection:
    tokens = [token for match in matches if (token := _token(match))]
    condition = colour_index = None
    for setting in (match["bracketed"].lower() for match in matches if match["bracketed"]):
        if found := _CONDITION.fullmatch(setting):
            condition = Condition(found[1], float(found[2]))
        elif setting in _COLOUR_NAMES:
            colour_index = _FIRST_PALETTE_INDEX + _COLOUR_NAMES.index(setting)
        elif found := re.fullmatch(r"color\s*(\d\d?)", setting):
            colour_index = _FIRST_PALETTE_INDEX + int(found[1]) - 1
        elif system_code := _SYSTEM_CODES.get(setting.removeprefix("$-")):
            tokens = list(parse_format(system_code).for_numbers[0].tokens)
    if not tokens and (condition or colour_index):  # `[Red]` alone colours the general format.
        tokens = list(_GENERAL_SECTION.tokens)
    return FormatSection(tuple(tokens), condition, colour_index)


def _token(match: re.Match[str]) -> Token | None:
    match match.lastgroup:
        case "quoted" | "escaped" as group:
            return Token("literal", match[group])
        case "space":
            return Token("literal", " ")
        case "repeated":  # It fills the rest of the column, whose width is not known here.
            return Token("literal", "" if match["repeated"].isspace() else match["repeated"])
        case "general" | "exponent" | "date" as kind:
            return Token(kind, match[0])
        case "bracketed" if match["bracketed"].startswith("$"):
            currency = match["bracketed"][1:].partition("-")[0]
            return Token("literal", currency) if currency else None
        case "other":
            return Token(_KINDS_BY_CHARACTER.get(match[0], "literal"), match[0])
    return None
