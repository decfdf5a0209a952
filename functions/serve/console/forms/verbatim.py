"""Carries a text through an HTML input and back, with its invisible characters."""

import re

from markupsafe import Markup, escape

# HTML reads a reference to a C1 control as a letter of Windows-1252, so in a form each has a
# stand-in: one of the 32 noncharacters that Unicode reserves for such use.
_STAND_INS = {0x80 + n: 0xFDD0 + n for n in range(32)}
_CONTROLS = {stand_in: control for control, stand_in in _STAND_INS.items()}


def verbatim(text: str) -> Markup:
    """Return a text as HTML for an input.

    Invisible characters are spelled as character references, since a page shows others as escapes.
    """
    unseen = (ord(each) for each in set(text) if not each.isprintable() and each not in "\t\n")
    return Markup(str(escape(text)).translate({x: f"&#{_STAND_INS.get(x, x)};" for x in unseen}))


def as_typed(sent: str) -> str:
    """Return the text that an input has sent. Each line ends with a line feed, and not CR LF."""
    return re.sub(r"\r\n?", "\n", sent).translate(_CONTROLS)
