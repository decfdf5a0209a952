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
    """Give a field one beginning and one end, if the two versions share only one of these."""
    parts = list(root.iter(_PARTS))
    order = {each: at for at, each in enumerate(parts)}
    old = _fields([x for x in parts if not _marks_of(x) & {"ins", "moveTo"}])
    new = _fields([x for x in parts if not _marks_of(x) & {"del", "moveFrom"}])
    by_start, by_end = {x.head[0]: x for x in old}, {x.end[0]: x for x in old}
    for each in new:
        if (former := by_start.get(each.head[0])) and former.end != each.end:
            _keep_only(*sorted((former.end, each.end), key=lambda x: -order[x[0]]))
        if (former := by_end.get(each.end[0])) and former.head[0] is not each.head[0]:
            is_outer = order[former.head[0]] < order[each.head[0]] and former.code == each.code
            _keep_only(*((former.head, each.head) if is_outer else (each.head, former.head)))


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
