"""Reads the characters of symbol fonts, in which "m" is drawn as "µ" and "ü" as a tick."""

from functools import cache

from functions.documents.opc.xml import Element, word_attribute

_SYMBOL_FONTS = {"symbol", "webdings", "wingdings", "wingdings 2", "wingdings 3"}
_SPELLINGS = {each for x in _SYMBOL_FONTS for each in (x, x.title(), x.upper())}
_PRIVATE_USE = 0xF000
"""Office may add this to the code of a symbol."""
_UNKNOWN = "\ufffd"


def symbol_of(element: Element) -> str:
    """Return the character that a `w:sym` stands for."""
    try:
        character = chr(int(word_attribute(element, "char") or "", 16))
        character.encode()  # Half of a surrogate pair is no character.
    except (ValueError, OverflowError):
        return _UNKNOWN
    return in_font(character, word_attribute(element, "font"))


def in_font(text: str, font: str | None) -> str:
    """Return what a font draws for some text. Each character stays one character."""
    font = (font or "").lower()
    return text.translate(_characters_of(font)) if font in _SYMBOL_FONTS else text


def as_drawn(text: str, properties: Element) -> str:
    """Return what is drawn for a run's text, given the run's own properties."""
    for setting in properties:
        # This is asked of every run, and looking at values is quicker than finding the fonts.
        if not _SPELLINGS.isdisjoint(setting.values()):
            return "".join(in_font(each, _font_for(each, properties)) for each in text)
    return text


def _font_for(character: str, properties: Element) -> str | None:
    """Return which of a run's fonts draws a character."""
    is_private = ord(character) >= _PRIVATE_USE
    if (fonts := properties.find("{*}rFonts")) is not None:
        for_ascii, for_others = word_attribute(fonts, "ascii"), word_attribute(fonts, "hAnsi")
        if character.isascii():
            return for_ascii
        return for_others or (for_ascii if is_private else None)
    typeface = properties.find("{*}sym") if is_private else None
    if typeface is None:
        typeface = properties.find("{*}latin")
    return None if typeface is None else typeface.get("typeface")


@cache
def _characters_of(font: str) -> dict[int, int]:
    from mammoth.docx.dingbats import dingbats

    table = {code: drawn for (name, code), drawn in dingbats.items() if name.lower() == font}
    if font == "symbol":
        table[ord("m")] = ord("\N{MICRO SIGN}")  # It is Greek mu too, but this is what people type.
    return table | {code + _PRIVATE_USE: drawn for code, drawn in table.items()}
