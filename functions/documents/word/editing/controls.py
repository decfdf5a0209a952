"""A content control, which keeps a date, a choice or a tick beside the text that it shows."""

from dataclasses import dataclass
from datetime import date

from functions.documents.opc.package import Package
from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    ensure_in_order,
    is_true,
    qualified,
    remove,
    tag_of,
    word_attribute,
)
from functions.documents.paragraphs.markup import NOT_IN_XML
from functions.documents.paragraphs.paragraph import is_deleted, pieces_of, text_of
from functions.documents.word.editing.dates import DateFormat, iso_moment
from functions.documents.word.reading.styles import is_set

_FIRST_SETTINGS = ("rPr", "alias", "tag", "id", "lock", "placeholder", "temporary", "showingPlcHdr")
_DEFAULT_TICKS = {"checkedState": "\u2612", "uncheckedState": "\u2610"}


@dataclass(frozen=True)
class Control:
    element: Element
    """Its `sdt`."""

    def setting(self, *names: str) -> Element | None:
        """Return the first of its properties that has one of these names."""
        found = (self.element.find(f"{{*}}sdtPr/{{*}}{name}") for name in names)
        return next((each for each in found if each is not None), None)

    @property
    def is_in_paragraph(self) -> bool:
        """Whether it holds runs, and not whole paragraphs, cells or rows."""
        holder = ancestor_of(self.element, "p", "txbxContent")
        return holder is not None and tag_of(holder) == "p"

    @property
    def paragraphs(self) -> list[Element]:
        """Its paragraphs or, for a control inside a paragraph, the element that holds its runs."""
        content = self.element.findall("{*}sdtContent")
        if self.is_in_paragraph:
            return content
        return [paragraph for each in content for paragraph in each.iter("{*}p")]

    @property
    def text(self) -> str:
        return "\n".join(map(text_of, self.paragraphs))

    @property
    def has_unlisted_choice(self) -> bool:
        """Whether it is a drop-down list, and shows a text that is none of its choices."""
        is_list = self.setting("dropDownList") is not None
        return is_list and not self.is_prompting and self.text not in ("", *self.choices())

    @property
    def is_prompting(self) -> bool:
        """Whether its text is a prompt, and so no value."""
        return is_set(self.setting("showingPlcHdr"))

    def set_prompting(self, is_prompting: bool) -> None:
        """Mark its text as a prompt, or as a value."""
        for flag in self.element.findall("{*}sdtPr/{*}showingPlcHdr"):
            remove(flag)
        if is_prompting:
            settings = ensure_in_order(self.element, "sdtPr", ["sdtPr"])
            ensure_in_order(settings, "showingPlcHdr", _FIRST_SETTINGS)

    def stop_prompting(self, placeholder_styles: set[str]) -> None:
        """Make its text a value, if it was a prompt such as "Click here to enter text"."""
        if (flag := self.setting("showingPlcHdr")) is None:
            return
        remove(flag)
        for style in self.element.findall("{*}sdtContent//{*}rPr/{*}rStyle"):
            if word_attribute(style) in placeholder_styles and not is_deleted(style):
                remove(style)

    def adopt_text(self) -> str:
        """Make its date, choice or tick agree with its text. Return the value to store for it."""
        text = "" if self.is_prompting else self.text
        if (calendar := self.setting("date")) is not None:
            return set_date(calendar, date_format(calendar).read(text), text)
        if (box := self.setting("checkbox")) is not None:
            # In a font such as Wingdings, a state's code is not the character that is read.
            pieces = (piece for each in self.paragraphs for piece in pieces_of(each))
            return _adopt_tick(box, "".join(each.node.text or each.text for each in pieces))
        if (choices := self.setting("dropDownList", "comboBox")) is not None:
            value = self.choices().get(text, text)
            if self.setting("dataBinding") is not None or choices.attrib:  # Else Word keeps none.
                choices.set(qualified(choices, "lastValue"), value)
            return value
        return text

    def text_for(self, value: str) -> str:
        """Return what the control shows for a stored value."""
        if (calendar := self.setting("date")) is not None:
            moment = iso_moment(value) if "-" in value else None
            return date_format(calendar).show(moment) if moment else value
        if (box := self.setting("checkbox")) is not None:
            return _tick(box, "checkedState" if is_true(value) else "uncheckedState")
        return next((text for text, each in self.choices().items() if each == value), value)

    def choices(self) -> dict[str, str]:
        """Return the value of each choice, by its text."""
        choices = {}
        for item in self.element.iterfind("{*}sdtPr/*/{*}listItem"):
            value = word_attribute(item, "value") or ""
            choices[word_attribute(item, "displayText") or value] = value
        return choices


def placeholder_styles(package: Package) -> set[str]:
    """Return the ids of the grey style of prompts, which Word spells in the author's language."""
    ids = {"PlaceholderText"}
    for part in package.related(package.main, "styles"):
        for style in package.xml(part).iterfind("{*}style"):
            if (word_attribute(style.find("{*}name")) or "").lower() == "placeholder text":
                ids.add(word_attribute(style, "styleId") or "")
    return ids


def date_format(calendar: Element) -> DateFormat:
    """Return the format in the `w:date` of a date control."""
    pattern, locale = (word_attribute(calendar.find(f"{{*}}{x}")) for x in ("dateFormat", "lid"))
    return DateFormat(pattern or DateFormat.pattern, locale or DateFormat.locale)


def set_date(calendar: Element, day: date | None, text: str) -> str:
    """Give the `w:date` of a control the date that its text shows. Return the value to store.

    Without a `fullDate`, Word leaves a text that is no date as it is.
    """
    full_date = qualified(calendar, "fullDate")
    if day is None:
        calendar.attrib.pop(full_date, "")
        return text
    calendar.set(full_date, moment := f"{day.isoformat()[:10]}T{day:%H:%M:%S}Z")
    stored_as = word_attribute(calendar.find("{*}storeMappedDataAs"))
    return {"text": text, "date": moment[:10]}.get(stored_as or "", moment)


def _adopt_tick(box: Element, text: str) -> str:
    is_ticked = text not in (_tick(box, "uncheckedState"), "")
    flag = ensure_in_order(box, "checked", ["checked"])
    flag.set(qualified(flag, "val"), "1" if is_ticked else "0")
    return "true" if is_ticked else "false"


def _tick(box: Element, state: str) -> str:
    try:
        symbol = chr(int(word_attribute(box.find(f"{{*}}{state}")) or "", 16))
    except (ValueError, OverflowError):
        symbol = ""
    return NOT_IN_XML.sub("", symbol) or _DEFAULT_TICKS[state]
