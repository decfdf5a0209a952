"""Writes a number as one section of a number format asks: decimal, scientific or a fraction."""

import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from functions.documents.workbook.format_codes import FormatSection, Token

_PADDING = {"0": "0", "?": " ", "#": ""}
_GENERAL_WIDTH = 11
_EXACT = Context(prec=2000, rounding=ROUND_HALF_UP)  # Room for the largest float in any format.
# These are matched against a section's shape, which has a character for each token.
_FRACTION = re.compile(r"(?P<numerator>#+) */ *(?P<denominator>#+|[1-9][#1-9]*)")
_SCALING_COMMAS = re.compile(r"#\.?(,+)(?![#,])")
_GROUPING_COMMA = re.compile(r"#,+#")
_SHAPES = {"digit": "#", "point": ".", "comma": ",", "slash": "/", "exponent": "E"}


def number_text(magnitude: float, section: FormatSection, has_minus: bool) -> str:
    """Return a number that is not negative as the section displays it."""
    number = Decimal(f"{magnitude:.15g}")  # Excel displays 15 digits at most.
    tokens = section.tokens
    shape = "".join(map(_shape_of, tokens))
    if not section.kinds.isdisjoint(("general", "text")):
        general = _general(number)
        text = "".join(
            general if each.kind in ("general", "text") else each.text for each in tokens
        )
    elif "digit" not in section.kinds:
        text = _literals(tokens)
    else:
        percents = sum(each.kind == "percent" for each in tokens)
        thousands = sum(map(len, _SCALING_COMMAS.findall(shape)))
        number = number.scaleb(2 * percents - 3 * thousands)
        if fraction := _FRACTION.search(shape):
            text, number = _fraction(number, tokens, fraction)
        elif "E" in shape:
            text = _scientific(number, tokens, shape)
        else:
            text = _decimal(number, tokens, shape)
            number = _rounded(number, shape.partition(".")[2].count("#"))
    return f"-{text.lstrip(' ')}" if has_minus and number and text.strip() else text


def _shape_of(token: Token) -> str:
    if token.kind == "literal" and re.fullmatch("[1-9 ]", token.text):
        return token.text
    return _SHAPES.get(token.kind, "x")


def _rounded(number: Decimal, places: int) -> Decimal:
    return number.quantize(Decimal(1).scaleb(-places), context=_EXACT)


def _general(number: Decimal) -> str:
    exponent = number.adjusted()
    places = max(_GENERAL_WIDTH - 2 - max(exponent, 0), 0)
    rounded = _rounded(number, places)
    if exponent < _GENERAL_WIDTH and (exponent >= -4 or rounded == number):
        return f"{rounded.normalize():f}"
    mantissa, _, power = f"{float(number):.5E}".partition("E")
    return f"{mantissa.rstrip('0').rstrip('.')}E{power}"


def _decimal(number: Decimal, tokens: Sequence[Token], shape: str) -> str:
    before, point, after = shape.partition(".")
    whole, _, decimals = f"{_rounded(number, after.count('#')):f}".partition(".")
    is_grouped = _GROUPING_COMMA.search(before) is not None
    return (
        _right_aligned(whole.lstrip("0"), tokens[: len(before)], is_grouped)
        + point
        + _left_aligned(decimals.rstrip("0"), tokens[len(before) + 1 :])
    )


def _scientific(number: Decimal, tokens: Sequence[Token], shape: str) -> str:
    at = shape.index("E")
    before, _, after = shape[:at].partition(".")
    width = before.count("#")

    def exponent_of(number: Decimal) -> int:
        if not number:
            return 0
        return number.adjusted() // width * width if width else number.adjusted() + 1

    exponent = exponent_of(number)
    # Rounding can carry into another digit, as 9.99 becomes 10.0.
    exponent = exponent_of(_rounded(number.scaleb(-exponent), after.count("#")).scaleb(exponent))
    letter = tokens[at].text[0]
    sign = "-" if exponent < 0 else tokens[at].text[1].strip("-")
    mantissa = _decimal(number.scaleb(-exponent), tokens[:at], shape[:at])
    return mantissa + letter + sign + _right_aligned(str(abs(exponent)), tokens[at + 1 :])


def _fraction(
    number: Decimal, tokens: Sequence[Token], found: re.Match[str]
) -> tuple[str, Decimal]:
    """Return the text of a fraction, and the number that it was rounded to."""
    above, below = (slice(*found.span(name)) for name in ("numerator", "denominator"))
    before, after = tokens[: above.start], _literals(tokens[below.stop :])
    is_fixed = tokens[below.start].kind == "literal"
    if is_fixed:
        denominator = int(re.sub("[#?]", "0", "".join(each.text for each in tokens[below])))
        numerator = int(_rounded(number * denominator, 0))
    else:
        nearest = Fraction(number).limit_denominator(10 ** len(tokens[below]) - 1)
        numerator, denominator = nearest.as_integer_ratio()
    rounded, whole = Decimal(numerator) / denominator, 0
    if any(each.kind == "digit" for each in before):
        whole, numerator = divmod(numerator, denominator)
        if not numerator:
            return _right_aligned(str(whole), before) + after, rounded
    is_grouped = _GROUPING_COMMA.search(found.string, 0, above.start) is not None
    text = (
        _right_aligned(str(whole).lstrip("0"), before, is_grouped)
        + _right_aligned(str(numerator), tokens[above])
        + _literals(tokens[above.stop : below.start])
        + str(denominator)
    )
    return text + after, rounded


def _right_aligned(digits: str, tokens: Sequence[Token], is_grouped: bool = False) -> str:
    """Put digits into the placeholders from the right. The first takes all that are left over."""
    placeholders = [each.text for each in tokens if each.kind == "digit"]
    if not placeholders:
        return _literals(tokens) + digits
    unused = placeholders[: max(len(placeholders) - len(digits), 0)]
    pieces = [*(_PADDING[each] for each in unused), *digits]
    if is_grouped:
        for index in range(len(pieces) - 4, -1, -3):
            if pieces[index].isdigit():
                pieces[index] += ","
    first = len(pieces) - len(placeholders) + 1
    return _filled(tokens, ["".join(pieces[:first]), *pieces[first:]])


def _left_aligned(digits: str, tokens: Sequence[Token]) -> str:
    placeholders = [each.text for each in tokens if each.kind == "digit"]
    return _filled(tokens, [*digits, *(_PADDING[each] for each in placeholders[len(digits) :])])


def _filled(tokens: Sequence[Token], pieces: list[str]) -> str:
    """Return the tokens as text, with one of the pieces for each placeholder."""
    remaining = iter(pieces)
    shown = (each for each in tokens if each.kind != "comma")
    return "".join(next(remaining) if each.kind == "digit" else each.text for each in shown)


def _literals(tokens: Sequence[Token]) -> str:
    return "".join(each.text for each in tokens if each.kind not in ("digit", "comma"))
