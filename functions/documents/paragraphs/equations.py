"""Lays out the structures of an equation on one line, as in "(a+b)/2", "x^2" and "√(x+1)"."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from functions.documents.opc.xml import Element, word_attribute


class Operand(NamedTuple):
    """An argument that follows `sign`, and gets brackets if it needs them. If empty, both go."""

    element: Element | None
    sign: str = ""


Term: TypeAlias = str | Element | Operand
"""Notation, an element to read as it is, or an operand."""

GAP = ""
"""Notation that becomes a space where letters or digits would run together, as in "3 1/2"."""

_NEEDS_NO_BRACKETS = re.compile(r"\d+([.,]\d+)?|[^\W\d_]+|.|\([^()]*\)")


def needs_brackets(operand: str) -> bool:
    """Return whether an operand is more than one number, one word or one bracketed group."""
    return not _NEEDS_NO_BRACKETS.fullmatch(operand)


def terms_of(structure: Element, name: str) -> Sequence[Term]:
    """Return the linear form of an element whose name is one of `STRUCTURES`."""
    if structure.find(f"{{*}}{name}Pr/{{*}}ctrlPr//{{*}}del") is not None:
        return list(structure)
    return STRUCTURES[name](structure)


def _lines(element: Element) -> list[Term]:
    return _joined((each for each in element if each.find(".//{*}t") is not None), "\n")


def _fraction(element: Element) -> list[Term]:
    bar = "¦" if _setting(element, "type", "bar") == "noBar" else "/"
    return [GAP, _operand(element, "num"), bar, _operand(element, "den"), GAP]


def _scripts(element: Element) -> list[Term]:
    return [_operand(element, "e"), *_limits(element), GAP]


def _scripts_before(element: Element) -> list[Term]:
    return [GAP, *_limits(element), GAP, _operand(element, "e")]


def _limits(element: Element) -> list[Term]:
    return [_operand(element, "sub", "_"), _operand(element, "sup", "^")]


def _radical(element: Element) -> list[Term]:
    degree = element.find("{*}deg")
    if degree is None or degree.find(".//{*}t") is None:
        return ["√", _operand(element, "e"), GAP]
    return ["√(", degree, "&", *_arguments(element), ")"]


def _large_operator(element: Element) -> list[Term]:
    return [_setting(element, "chr", "∫"), *_limits(element), " ", *_arguments(element)]


def _delimiters(element: Element) -> list[Term]:
    inside = _joined(_arguments(element), _setting(element, "sepChr", "|"))
    return [_setting(element, "begChr", "("), *inside, _setting(element, "endChr", ")")]


def _function(element: Element) -> list[Term]:
    return [GAP, *element.iterfind("{*}fName"), GAP, _operand(element, "e"), GAP]


def _matrix(element: Element) -> list[Term]:
    return ["[", *_joined(element.iterfind("{*}mr"), "; "), "]"]


def _operand(element: Element, name: str, sign: str = "") -> Operand:
    return Operand(element.find(f"{{*}}{name}"), sign)


def _arguments(element: Element) -> list[Element]:
    return element.findall("{*}e")


def _joined(elements: Iterable[Element], separator: str) -> list[Term]:
    terms: list[Term] = []
    for element in elements:
        terms += [separator, element]
    return terms[1:]


def _setting(element: Element, name: str, default: str) -> str:
    value = word_attribute(element.find(f"*/{{*}}{name}"))
    return default if value is None else value


STRUCTURES: dict[str, Callable[[Element], Sequence[Term]]] = {
    "oMathPara": _lines,
    "f": _fraction,
    "sSub": _scripts,
    "sSup": _scripts,
    "sSubSup": _scripts,
    "sPre": _scripts_before,
    "rad": _radical,
    "nary": _large_operator,
    "d": _delimiters,
    "func": _function,
    "limLow": lambda x: [_operand(x, "e"), _operand(x, "lim", "_"), GAP],
    "limUpp": lambda x: [_operand(x, "e"), _operand(x, "lim", "^"), GAP],
    "acc": lambda x: [_operand(x, "e"), _setting(x, "chr", "\N{COMBINING CIRCUMFLEX ACCENT}")],
    "bar": lambda x: ["¯" if _setting(x, "pos", "bot") == "top" else "▁", _operand(x, "e"), GAP],
    "groupChr": lambda x: [_setting(x, "chr", "⏟"), _operand(x, "e"), GAP],
    "eqArr": lambda x: _joined(_arguments(x), "; "),
    "m": _matrix,
    "mr": lambda x: _joined(_arguments(x), ", "),
}
"""How each structure is laid out, by its name in the namespace of equations."""
