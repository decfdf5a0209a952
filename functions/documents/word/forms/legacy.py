"""The form fields of Word before 2007: FORMTEXT, FORMCHECKBOX and FORMDROPDOWN."""

import re
from collections.abc import Callable, Iterator
from datetime import date

from functions.documents.opc.xml import (
    Element,
    ensure_in_order,
    parent_of,
    qualified,
    tag_of,
    whole_number,
    word_attribute,
)
from functions.documents.paragraphs.paragraph import is_deleted
from functions.documents.paragraphs.story import Story
from functions.documents.word.editing.dates import DateFormat
from functions.documents.word.fields.codes import CASES, Code
from functions.documents.word.fields.field import Fields
from functions.documents.word.fields.result import FieldResult
from functions.documents.word.forms import values
from functions.documents.word.forms.field import FormField, Kind, Value
from functions.documents.word.forms.numbers import NumberFormat
from functions.documents.word.reading.styles import child, child_value, is_set
from ontology.errors import counted

_BLANK = "\u2002"
_USUAL_BLANKS = 5
_CASES: dict[str, Callable[[str], str]] = {
    "uppercase": CASES["upper"],
    "lowercase": CASES["lower"],
    "first capital": CASES["firstcap"],
    "title case": lambda text: re.sub(r"(?<!\S)\w", lambda letter: letter[0].upper(), text),
}


class LegacyField(FormField):
    """A legacy field. Each subclass is one kind, which `setting` describes."""

    def __init__(self, story: Story, result: FieldResult, setting: Element) -> None:
        super().__init__(story, result.begin)
        self.result, self.setting = result, setting

    @property
    def names(self) -> list[str]:
        name = (child_value(parent_of(self.setting), "name") or "").strip()
        return [name] if name else []

    @property
    def is_locked(self) -> bool:
        enabled = child(parent_of(self.setting), "enabled")
        return (enabled is not None and not is_set(enabled)) or self.is_calculated

    @property
    def is_calculated(self) -> bool:
        return child_value(self.setting, "type") in ("calculated", "currentDate", "currentTime")

    @property
    def details(self) -> list[str]:
        hints = (child(parent_of(self.setting), name) for name in ("statusText", "helpText"))
        return [f"hint {text!r}" for text in dict.fromkeys(map(word_attribute, hints)) if text]

    @property
    def markup(self) -> list[Element]:
        return self.result.runs

    def quoted_by(self, code: Code) -> str | None:
        """Return its value as a `REF` field's switches show it, or None if that is not known."""
        value, switches = self.value, code.switches
        if value is None:
            return ""
        if "@" in switches:
            return DateFormat(switches["@"]).show(value) if isinstance(value, date) else None
        if "#" in switches:
            is_number = isinstance(value, int | float)
            return NumberFormat(switches["#"]).show(values.as_number(value)) if is_number else None
        return str(value) if self.kind == "drop-down list" else self.result.text

    def _set(self, name: str, value: int, order: list[str]) -> None:
        element = ensure_in_order(self.setting, name, order)
        element.set(qualified(element, "val"), str(value))


class LegacyText(LegacyField):
    kind: Kind = "text"

    @property
    def details(self) -> list[str]:
        longest = [f"up to {counted(self._longest, 'character')}"] if self._longest else []
        return [*super().details, *longest, *([f"shown as {self._format}"] if self._format else [])]

    @property
    def value(self) -> Value:
        text = self.result.text
        return self._read(text) if text.strip() else None

    def checked(self, given: object) -> Value:
        if values.is_blank(given):
            return None
        value = self._converted(given)
        # The limit is on what is typed, so the signs that a number's format adds do not count.
        length = len(self._shown(value) if self.kind == "date" else str(value))
        if self._longest and length > self._longest:
            raise values.Unsuitable(f"up to {counted(self._longest, 'character')}")
        return value

    def write(self, value: Value) -> list[str]:
        blank = _BLANK * min(self._longest or _USUAL_BLANKS, _USUAL_BLANKS)
        self.result.write(blank if value is None else self._shown(value))
        return []

    def _converted(self, given: object) -> Value:
        return values.as_text(given)

    def _shown(self, value: Value) -> str:
        return _CASES.get(self._format.lower(), str)(str(value))

    def _read(self, text: str) -> Value:
        return text

    @property
    def _format(self) -> str:
        return child_value(self.setting, "format") or ""

    @property
    def _longest(self) -> int:
        return max(whole_number(child_value(self.setting, "maxLength"), 0), 0)


class LegacyNumber(LegacyText):
    kind: Kind = "number"

    def _converted(self, given: object) -> Value:
        shown = NumberFormat(self._format).read_exactly(given) if isinstance(given, str) else None
        return values.as_number(given if shown is None else shown)

    def _shown(self, value: Value) -> str:
        return NumberFormat(self._format).show(values.as_number(value))

    def _read(self, text: str) -> Value:
        number = NumberFormat(self._format).read(text)
        return text if number is None else values.as_number(number)


class LegacyDate(LegacyText):
    kind: Kind = "date"

    def _converted(self, given: object) -> Value:
        if self._is_only_a_time:
            return values.as_text(given)
        return values.as_date(given, self._date_format)

    def _shown(self, value: Value) -> str:
        return self._date_format.show(value) if isinstance(value, date) else str(value)

    def _read(self, text: str) -> Value:
        return self._date_format.read(text) or text

    @property
    def _is_only_a_time(self) -> bool:
        return self._date_format.has_time and not re.search("[dMy]{2}", self._format)

    @property
    def _date_format(self) -> DateFormat:
        language = word_attribute(parent_of(self.element).find("{*}rPr/{*}lang"))
        return DateFormat(self._format or DateFormat.pattern, language or DateFormat.locale)


class LegacyTickBox(LegacyField):
    kind: Kind = "tick box"

    @property
    def value(self) -> Value:
        checked = child(self.setting, "checked")
        return is_set(child(self.setting, "default") if checked is None else checked)

    def checked(self, given: object) -> Value:
        return values.as_tick(given)

    def write(self, value: Value) -> list[str]:
        self._set("checked", 1 if value else 0, ["size", "sizeAuto", "default", "checked"])
        return []


class LegacyList(LegacyField):
    """It always shows one of its entries, so None puts it back to its default."""

    kind: Kind = "drop-down list"

    @property
    def details(self) -> list[str]:
        return [*super().details, values.listed(self._choices)]

    @property
    def value(self) -> Value:
        return self._entry(child_value(self.setting, "result") or self._default)

    def checked(self, given: object) -> Value:
        if not values.is_blank(given):
            return values.as_choice(given, self._choices)
        return None if None in self._entries else self._entry(self._default)

    def write(self, value: Value) -> list[str]:
        self._set("result", self._entries.index(str(value) if value else None), ["result"])
        if self.result.text:  # Word draws the choice itself, and other programs add its text.
            self.result.write(str(value or _BLANK))
        return []

    @property
    def _entries(self) -> list[str | None]:
        texts = (word_attribute(each) or "" for each in self.setting.iterfind("{*}listEntry"))
        return [text if text.strip() else None for text in texts]

    @property
    def _choices(self) -> dict[str, str]:
        return {text: text for text in self._entries if text}

    @property
    def _default(self) -> str | None:
        return child_value(self.setting, "default")

    def _entry(self, index: str | None) -> str | None:
        return dict(enumerate(self._entries)).get(whole_number(index, 0))


_KINDS: dict[str | None, type[LegacyField]] = {
    "checkBox": LegacyTickBox,
    "ddList": LegacyList,
    "number": LegacyNumber,
    "date": LegacyDate,
}


def legacy_fields(story: Story) -> Iterator[LegacyField]:
    """Yield the legacy form fields of a story."""
    if next(story.root.iter("{*}ffData"), None) is None:
        return
    for field in Fields(story.root).all:
        data = child(field.start, "ffData")
        if data is None or field.end is None or is_deleted(field.start):
            continue
        for setting in data.iterchildren("{*}textInput", "{*}checkBox", "{*}ddList"):
            kind = _KINDS.get(child_value(setting, "type") or tag_of(setting), LegacyText)
            yield kind(story, FieldResult(field, field.end), setting)
