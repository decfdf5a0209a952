"""Writes a Python value into a cell's XML."""

import math
import re
from copy import deepcopy
from datetime import UTC, date, datetime, time
from decimal import Decimal

from lxml import etree
from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError
from openpyxl.utils.datetime import to_excel

from functions.documents.opc.xml import XML_SPACE, Element, qualified, tag_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas import Formula
from functions.documents.workbook.number_formats import Meaning, meaning_of
from ontology.errors import InvalidValue, brief
from ontology.values import native

_LONGEST_TEXT = 32_767
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_DATE_FORMATS = {datetime: "22", date: "14", time: "21"}


class Values:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._dated: dict[tuple[str, str], str] = {}

    def write(self, cell: Element, given: object) -> None:
        value = native(given)
        is_missing = type(value).__name__ in ("NAType", "NaTType")
        clear(cell)
        if value is None or is_missing or (isinstance(value, float) and math.isnan(value)):
            return
        if isinstance(value, Formula):
            _add(cell, "f").text = _checked(value)
        elif isinstance(value, str):
            put_string(cell, _string(cell, value))
        elif isinstance(value, bool):
            cell.set("t", "b")
            _add(cell, "v").text = str(int(value))
        elif isinstance(value, int | float | Decimal) and math.isfinite(value):
            _add(cell, "v").text = str(value)
        elif isinstance(value, date | time):
            _add(cell, "v").text = repr(self._serial(cell, value))
        else:
            raise InvalidValue(
                f"{cell.get('r')} cannot hold {brief(given)}. Give text, a number, a bool, a date, "
                "None, or documents.Formula('=...')."
            )

    def _serial(self, cell: Element, value: date | time) -> float:
        if isinstance(value, datetime) and value.tzinfo:
            value = value.astimezone(UTC).replace(tzinfo=None)
        if (serial := float(to_excel(value, self._book.epoch))) < 0:
            raise InvalidValue(f"{value} is before this workbook's first date. Write it as text.")
        if (style := cell.get("s", "0")) and meaning_of(
            self._book.number_format(int(style))
        ) is Meaning.NUMBER:
            code = next(code for kind, code in _DATE_FORMATS.items() if isinstance(value, kind))
            cell.set("s", self._dated.get((style, code)) or self._new_style(style, code))
        return serial

    def _new_style(self, like: str, code: str) -> str:
        package = self._book.package
        parts = package.related(package.main, "styles")
        styles = package.changed(parts[0]).find("{*}cellXfs") if parts else None
        if styles is None or int(like) >= len(styles):
            raise InvalidValue("This workbook has no styles to show a date with. Write it as text.")
        styles.append(style := deepcopy(styles[int(like)]))
        style.attrib.update({"numFmtId": code, "applyNumberFormat": "1"})
        styles.set("count", str(len(styles)))
        return self._dated.setdefault((like, code), str(len(styles) - 1))


def clear(cell: Element, tags: tuple[str, ...] = ("f", "v", "is")) -> None:
    """It keeps its style."""
    for child in [each for each in cell if tag_of(each) in tags]:
        cell.remove(child)
    for name in ("t", "vm", "cm") if "f" in tags else ("t", "vm"):
        cell.attrib.pop(name, None)


def put_string(cell: Element, string: Element) -> None:
    clear(cell)
    string.tag, string.tail = qualified(cell, "is"), None
    cell.set("t", "inlineStr")
    cell.insert(0, string)


def _string(cell: Element, text: str) -> Element:
    if len(text) > _LONGEST_TEXT:
        raise InvalidValue(f"A cell holds {_LONGEST_TEXT:,} characters, not {len(text):,}.")
    string = cell.makeelement(qualified(cell, "is"))
    node = etree.SubElement(string, qualified(cell, "t"))
    node.text = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    node.set(XML_SPACE, "preserve")
    return string


def _add(cell: Element, tag: str) -> Element:
    cell.insert(0, child := cell.makeelement(qualified(cell, tag)))
    return child


def _checked(formula: Formula) -> str:
    """Excel offers to repair a file in which one formula is malformed."""
    text = str(formula.text).strip().removeprefix("=")
    try:
        tokens = [each for each in Tokenizer(f"={text}").items if each.type != Token.WSPACE]
        kinds = [token.subtype for token in tokens]
        is_whole = tokens and tokens[-1].type not in (Token.OP_IN, Token.OP_PRE)
        is_english = "{" in text or all(each.value != ";" for each in tokens)
        if (
            is_whole
            and is_english
            and kinds.count(Token.OPEN) == kinds.count(Token.CLOSE)
            and text.isprintable()
        ):
            return text
    except (TokenizerError, IndexError):
        pass
    raise InvalidValue(
        f"{brief(formula.text)} is not a formula. Check its brackets, quotes and commas."
    )
