"""Keeps whole a field that runs over several paragraphs, such as a table of contents.

When such a field gets another first or last paragraph, its beginning or end is deleted in one place
and inserted in another. Word needs exactly one of each, so the outer one stays, without a mark.
"""

from dataclasses import dataclass, field

from functions.documents.opc.xml import (
    Element,
    parent_of,
    qualified,
    remove,
    tag_of,
    word_attribute,
)
from functions.documents.paragraphs.runs import is_properties, split_before

_PARTS = ("{*}fldChar", "{*}instrText", "{*}delInstrText")


@dataclass
class _Field:
    head: list[Element]
    """Its beginning, its code, and the character before its result."""
    end: list[Element] = field(default_factory=list)

    @property
    def code(self) -> str:
        return "".join(each.text or "" for each in self.head if tag_of(each) != "fldChar")


def mend_long_fields(root: Element) -> None:
    """Give one beginning and one end to each field whose two versions overlap."""
    parts = list(root.iter(_PARTS))
    order = {each: at for at, each in enumerate(parts)}
    old = _fields([x for x in parts if not _marks_of(x) & {"ins", "moveTo"}])
    new = _fields([x for x in parts if not _marks_of(x) & {"del", "moveFrom"}])
    by_either_end = {x: each for each in old for x in (each.head[0], each.end[0])}
    by_code = {each.code: each for each in old if _is_marked(each.head[0])}
    for each in new:
        former = by_either_end.get(each.head[0]) or by_either_end.get(each.end[0])
        if (former := former or by_code.get(each.code)) is None:
            continue
        heads = sorted((each.head, former.head), key=lambda x: order[x[0]])
        ends = sorted((each.end, former.end), key=lambda x: order[x[0]])
        if order[heads[1][0]] > order[ends[0][0]]:
            continue
        if heads[0][0] is not heads[1][0]:
            _keep_only(*(heads if former.code == each.code else (each.head, former.head)))
        if ends[0] != ends[1]:
            _keep_only(ends[1], ends[0])


def _fields(parts: list[Element]) -> list[_Field]:
    fields: list[_Field] = []
    open: list[_Field] = []
    for part in parts:
        stage = word_attribute(part, "fldCharType")
        if stage == "begin":
            open.append(_Field([part]))
        elif open and stage == "end":
            open[-1].end.append(part)
            fields.append(open.pop())
        elif open:
            open[-1].head.append(part)
    return fields


def _marks_of(part: Element) -> set[str]:
    return {tag_of(x) for x in part.iterancestors("{*}ins", "{*}del", "{*}moveTo", "{*}moveFrom")}


def _keep_only(kept: list[Element], other: list[Element]) -> None:
    for part in other:
        if part not in kept and _is_marked(part):
            remove(_isolated(part))
    for part in filter(_is_marked, kept):
        mark = _isolated(part)
        parent_of(mark).replace(mark, parent_of(part))
        if tag_of(part) == "delInstrText":
            part.tag = qualified(part, "instrText")


def _is_marked(part: Element) -> bool:
    holder = parent_of(part).getparent()
    return holder is not None and tag_of(holder) in ("ins", "del", "moveTo", "moveFrom")


def _isolated(part: Element) -> Element:
    """Split a field's part off from the rest of its run and of its mark, and return its mark."""
    element = part
    for _ in range(2):
        if (following := element.getnext()) is not None:
            split_before(following)
        if (previous := element.getprevious()) is not None and not is_properties(previous):
            split_before(element)
        element = parent_of(element)
    return element
