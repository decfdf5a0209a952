"""Writes the redline of a table, a row, a cell or a content control that holds blocks."""

from copy import deepcopy

from functions.documents.opc.xml import Element, ancestor_of, tag_of
from functions.documents.word.redlining.blocks import CONTROLS, describes_parent
from functions.documents.word.redlining.carrying import Carrier
from functions.documents.word.redlining.columns import Columns
from functions.documents.word.redlining.controls import is_same_control, with_tags_tracked
from functions.documents.word.redlining.formats import Formats
from functions.documents.word.redlining.inline import CombineBlocks
from functions.documents.word.redlining.marks import UNMARKED, Marks, Status, status_in
from functions.documents.word.redlining.pieces import content_of
from functions.documents.word.redlining.versions import have_same_attributes

_PROPERTIES = {"tbl": ("tblPr", "tblGrid"), "tr": ("tblPrEx", "trPr"), "tc": ("tcPr",)}


class ContainerWriter:
    def __init__(
        self, marks: Marks, formats: Formats, carrier: Carrier, combine: CombineBlocks
    ) -> None:
        self._marks = marks
        self._formats = formats
        self._carrier = carrier
        self._combine = combine
        self._for_cells = Status(marks.signed("cellIns", id=""), marks.signed("cellDel", id=""))
        self._whole: set[Element] = set()
        """What is inserted or deleted as a whole. The cells of such a row have no marks."""
        self.columns = Columns()

    def redline(self, old: Element | None, new: Element | None) -> list[Element]:
        """Return the elements that stand for a container's two versions, or for its only one."""
        if old is not None and new is not None:
            if not self._can_pair(old, new):
                return [*self.redline(old, None), *self.redline(None, new)]
            self._pair(old, new)
        element = next(each for each in (new, old) if each is not None)
        name, is_whole = tag_of(element), old is None or new is None
        if name not in (*_PROPERTIES, *CONTROLS):
            self._marks.may_fall_short = True
            return [] if new is None else [new]
        if new is None:
            self._carrier.bring_shell(element)
        if is_whole:
            self._whole.add(element)
        self._combine(*(None if each is None else content_of(each) for each in (old, new)))
        if name == "tbl" and old is not None:
            self.columns.restore_grid(old, element)
        if name in _PROPERTIES:
            self._write_properties(element, old, new)
        if name in CONTROLS and is_whole:
            return with_tags_tracked(element, self._marks, is_inserted=old is None)
        return [element]

    def _can_pair(self, old: Element, new: Element) -> bool:
        if tag_of(old) == "tr" and _has_cell_to_mark_twice(old, new):
            return False
        return self._marks.can_pair(_status_of(old), _status_of(new))

    def _pair(self, old: Element, new: Element) -> None:
        self._marks.may_fall_short |= not have_same_attributes(old, new)
        if (name := tag_of(new)) == "tbl":
            self.columns.add_tables(old, new)
        elif name == "tr":
            self.columns.add_rows(old, new)
        elif name in CONTROLS and not is_same_control(old, new):
            self._marks.may_fall_short = True

    def _write_properties(self, element: Element, old: Element | None, new: Element | None) -> None:
        written = []
        statuses = [None if each is None else _status_of(each) for each in (old, new)]
        for tag in _PROPERTIES[tag_of(element)]:
            properties = self._properties(tag, old, new)
            if tag == "trPr":
                self._formats.set_status(properties, self._marks.status(*statuses))
            elif tag == "tcPr" and ancestor_of(element, "tr") not in self._whole:
                status = self._marks.status(statuses[0], statuses[1], self._for_cells)
                self._formats.set_status(properties, status)
                self._marks.may_fall_short |= status != UNMARKED
            if len(properties) or tag_of(element) == "tbl":
                written.append(properties)
        for each in list(filter(describes_parent, element)):
            element.remove(each)
        element[:0] = written

    def _properties(self, tag: str, old: Element | None, new: Element | None) -> Element:
        former, own = (None if x is None else x.find(self._marks.name(tag)) for x in (old, new))
        if old is not None and new is not None:
            return self._formats.combined(tag, former, own)
        if own is not None:
            return self._formats.inserted(own)
        return self._marks.element(tag) if former is None else deepcopy(former)


def _status_of(element: Element) -> Status:
    name = tag_of(element)
    return status_in(element.find(f"{{*}}{name}Pr")) if name in ("tr", "tc") else UNMARKED


def _has_cell_to_mark_twice(old: Element, new: Element) -> bool:
    """Return whether a tracked cell may have gone from a row, or come. A cell takes one mark."""

    def gained(path: str) -> int:
        return len(new.findall(path)) - len(old.findall(path))

    if gained("{*}tc") < 0:
        return gained("{*}tc/{*}tcPr/{*}cellIns") < 0 or gained("{*}tc/{*}tcPr/{*}cellMerge") < 0
    return gained("{*}tc") > 0 and gained("{*}tc/{*}tcPr/{*}cellDel") > 0
