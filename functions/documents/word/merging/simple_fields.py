"""Converts a field between its short form, `fldSimple`, and its long one. Word saves either."""

from copy import deepcopy
from itertools import islice

from functions.documents.opc.xml import (
    XML_SPACE,
    Element,
    parent_of,
    qualified,
    remove,
    tag_of,
    word_attribute,
)
from functions.documents.word.parts import append_word_child

_FLAGS = ("fldLock", "dirty")
_DEPTHS = {"begin": 1, "end": -1}


def long_form_of(field: Element) -> tuple[list[Element], Element]:
    """Return the runs that come before a `fldSimple`'s result in the long form, and that after."""
    format = field.find("{*}r/{*}rPr")

    def run(name: str, **attributes: str) -> Element:
        made = field.makeelement(qualified(field, "r"), nsmap=field.nsmap)
        made.extend([] if format is None else [deepcopy(format)])
        append_word_child(made, name, **attributes)
        return made

    code = run("instrText")
    code[-1].text = word_attribute(field, "instr")
    code[-1].set(XML_SPACE, "preserve")
    begin = run("fldChar", fldCharType="begin", **_flags_of(field))
    return [begin, code, run("fldChar", fldCharType="separate")], run("fldChar", fldCharType="end")


def shorten(begin: Element) -> None:
    """Make a `fldSimple` of the field that starts with this run, unless it is partly tracked."""
    opening = [begin, *islice(begin.itersiblings(), 2)]
    code = opening[1].findtext("{*}instrText") if _stage(opening[-1]) == "separate" else None
    if not code or tag_of(parent_of(begin)) in ("ins", "del", "moveFrom", "moveTo"):
        return
    result: list[Element] = []
    depth = 1
    for each in opening[-1].itersiblings():
        if not (depth := depth + _DEPTHS.get(_stage(each) or "", 0)):
            field = append_word_child(
                parent_of(begin), "fldSimple", instr=code, **_flags_of(begin[-1])
            )
            begin.addprevious(field)
            field.extend(result)
            for run in (*opening, each):
                remove(run)
            return
        result.append(each)


def _stage(run: Element) -> str | None:
    return word_attribute(run.find("{*}fldChar"), "fldCharType")


def _flags_of(field: Element) -> dict[str, str]:
    return {name: value for name in _FLAGS if (value := word_attribute(field, name))}
