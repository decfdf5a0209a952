"""Works out the automatic numbers of the paragraphs in a shape or a cell."""

import re

from functions.documents.opc.xml import Element, tag_of
from functions.documents.paragraphs.numerals import numeral
from functions.documents.paragraphs.paragraph import text_of
from functions.documents.slides.reading.text_styles import TextStyles, level_of

_SCHEME = re.compile("(.*?)(ParenBoth|ParenR|Period|Minus|Plain)?")
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}.", "Minus": "{}-"}
_FORMATS = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "arabicDb": "decimalFullWidth",
    "arabic1": "arabicAlpha",
    "arabic2": "arabicAbjad",
    **dict.fromkeys(
        ["circleNumDb", "circleNumWdBlack", "circleNumWdWhite"], "decimalEnclosedCircle"
    ),
    **dict.fromkeys(["ea1Chs", "ea1Cht", "ea1JpnChsDb", "ea1JpnKor"], "chineseCounting"),
    "hebrew2": "hebrew2",
    "thaiNum": "thaiNumbers",
    "hindiNum": "hindiNumbers",
}


def numbers_in(body: Element, styles: TextStyles) -> dict[Element, str]:
    """Return the number of each numbered paragraph. Any other at its level or above ends a list."""
    numbers = {}
    lists: dict[int, tuple[tuple[str, str], int]] = {}
    for paragraph in filter(text_of, body.iterchildren("{*}p")):
        level = level_of(paragraph)
        bullet = styles.bullet(paragraph)
        earlier, count = lists.get(level, (None, 0))
        lists = {depth: each for depth, each in lists.items() if depth < level}
        if bullet is not None and tag_of(bullet) == "buAutoNum":
            scheme, start = kind = bullet.get("type", ""), bullet.get("startAt", "1")
            first = int(start) if start.isdecimal() and len(start) <= 5 else 1
            lists[level] = kind, count + 1 if kind == earlier else first
            numbers[paragraph] = _written(lists[level][1], scheme)
    return numbers


def _written(number: int, scheme: str) -> str:
    match = _SCHEME.fullmatch(scheme)
    digits, punctuation = match.groups() if match else ("", "")
    return _PUNCTUATION.get(punctuation, "{}").format(numeral(number, _FORMATS.get(digits, "")))
