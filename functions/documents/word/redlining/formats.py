"""Records a change of properties, such as a run's or a table's, as Word does."""

from collections.abc import Hashable
from copy import deepcopy

from functions.documents.opc.xml import Element, parent_of, remove, tag_of
from functions.documents.word.redlining.marks import Marks, Status
from functions.documents.word.revisions.marks import MARKS

_REFERENCES = ("headerReference", "footerReference")
_NO_FORMAT = {*MARKS, *_REFERENCES, "rPr", "sectPr", ""}
_STATUS_MARKS = ("ins", "del", "moveFrom", "moveTo", "cellIns", "cellDel")
_SPELLINGS = {"true": "1", "on": "1", "false": "0", "off": "0"}
_DEFAULTS = {("val", "continue"), ("orient", "portrait"), ("num", "1")}
_NUMBERS = {"numId", "ilvl", "gridSpan", "gridBefore", "gridAfter", "outlineLvl"}


class Formats:
    """Combines the two versions of an element of properties. Either may be absent."""

    def __init__(self, marks: Marks) -> None:
        self._marks = marks
        self.replaced: list[Element] = []
        """The earlier records that one of this redline's has had to replace."""

    def differ(self, old: Element | None, new: Element | None) -> bool:
        """Return whether the redline must have other properties than the new version has."""
        if _are_plainly_equal(old, new):
            return False
        old_record, new_record = _record_in(old), _record_in(new)
        if self._is_brought_for(new_record, old):
            return False
        if (old_record is None) != (new_record is None) or self._marks.is_brought(new_record):
            return True
        return format_of(old) != format_of(new) or _original(old) != _original(new)

    def clash(self, old: Element | None, new: Element | None) -> bool:
        """Return whether combining would replace a record, since there is room for only one."""
        if _are_plainly_equal(old, new):
            return False
        new_record = _record_in(new)
        if self._marks.is_brought(new_record):
            return _record_in(old) is not None or not self._is_brought_for(new_record, old)
        return _record_in(old) is not None and format_of(old) != format_of(new)

    def combined(self, tag: str, old: Element | None, new: Element | None) -> Element:
        """Return a copy of the new properties, with a record of the old ones if they differ."""
        result = self._marks.element(tag) if new is None else deepcopy(new)
        if tag in ("pPr", "tcPr"):
            self._keep_inner_marks(old, result)
        if not self.differ(old, new):
            return result
        if (record := _record_in(result)) is not None:
            remove(record)
        old_record = _record_in(old)
        if format_of(old) != format_of(new):
            result.append(self._record_of(tag, old if old_record is None else _held(old_record)))
        elif old_record is not None:
            result.append(deepcopy(old_record))
            old_record = None
        lost = old_record, record if self._marks.is_brought(_record_in(new)) else None
        self.replaced += [each for each in lost if each is not None and tag != "tblGrid"]
        return result

    def inserted(self, properties: Element) -> Element:
        """Return a copy of new content's properties, less a record that was copied with them."""
        result, record = deepcopy(properties), _record_in(properties)
        if record is not None and not self._marks.is_brought(record):
            del result[properties.index(record)]
        return result

    def set_status(self, properties: Element, status: Status) -> None:
        """Put these marks, and no others, in the properties of a paragraph mark, row or cell."""
        tag = tag_of(properties)
        copies = [self._marks.copy(each) for each in status if each is not None]
        for each in list(properties):
            if tag_of(each) in _STATUS_MARKS:
                remove(each)
        copies.sort(key=lambda each: _STATUS_MARKS.index(tag_of(each)))
        at = 0 if tag == "rPr" else len(properties) - (_record_in(properties) is not None)
        properties[at:at] = copies

    def _keep_inner_marks(self, old: Element | None, result: Element) -> None:
        """Keep the old version's tracked change of numbering, which is no record of properties."""
        if not any(map(_has_inner_marks, (old, result))):
            return
        self._marks.may_fall_short = True
        former, own = (None if x is None else x.find("{*}numPr") for x in (old, result))
        if former is None or own is None or _has_inner_marks(result):
            return
        if format_of(former) == format_of(own):
            result.replace(own, deepcopy(former))

    def _is_brought_for(self, record: Element | None, old: Element | None) -> bool:
        """Return whether the new version has tracked this very change itself."""
        if record is None or not self._marks.is_brought(record):
            return False
        return format_of(_held(record)) == _original(old)

    def _record_of(self, tag: str, former: Element | None) -> Element:
        if tag == "tblGrid":
            record = self._marks.element("tblGridChange", id=self._marks.new_id())
        else:
            record = self._marks.signed(f"{tag}Change")
        record.append(held := self._marks.element(tag))
        held.extend(deepcopy(each) for each in _settings(former))
        return record


def _are_plainly_equal(old: Element | None, new: Element | None) -> bool:
    """Return quickly whether two elements have the same simple properties, as most do."""
    if old is None or new is None:
        return old is new
    one, other = ([(x.tag, x.items(), len(x)) for x in each] for each in (old, new))
    return one == other and not any(children for *_, children in one)


def _record_in(properties: Element | None) -> Element | None:
    if properties is None or not len(properties):
        return None
    return next(properties.iterchildren(f"{properties.tag!s}Change"), None)


def _has_inner_marks(properties: Element | None) -> bool:
    if properties is None:
        return False
    marks = properties.iter("{*}ins", "{*}numberingChange", "{*}cellMerge")
    return any(tag_of(parent_of(each)) != "rPr" for each in marks)


def _held(record: Element) -> Element | None:
    return next(iter(record), None)


def _settings(properties: Element | None) -> list[Element]:
    return [] if properties is None else [x for x in properties if tag_of(x) not in _NO_FORMAT]


def _original(properties: Element | None) -> Hashable:
    """Return the format that some properties have once their tracked change is rejected."""
    record = _record_in(properties)
    return format_of(properties if record is None else _held(record))


def format_of(properties: Element | None) -> Hashable:
    """Return a value that is equal for two elements of properties if they say the same."""
    settings = [_setting(each) for each in _settings(properties)]
    return tuple(sorted(settings, key=lambda each: each[0]))


def _setting(element: Element) -> tuple[str, Hashable, Hashable]:
    name = tag_of(element)
    values = {(key.rpartition("}")[2], _SPELLINGS.get(x, x)) for key, x in element.items()}
    if name not in _NUMBERS:
        values.discard(("val", "1"))
    return name, frozenset(values - _DEFAULTS), tuple(map(_setting, _settings(element)))
