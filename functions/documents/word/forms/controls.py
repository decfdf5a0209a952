"""The kinds of content control: text, dates, tick boxes, lists and pictures."""

from base64 import b64encode
from datetime import date
from io import BytesIO

from functions.documents.drawing.images import image_from
from functions.documents.drawing.pictures import show_image
from functions.documents.opc.xml import (
    Element,
    append_child,
    ensure_in_order,
    is_true,
    parent_of,
    qualified,
    tag_of,
    word_attribute,
)
from functions.documents.paragraphs.story import Story
from functions.documents.word.editing.controls import Control, date_format, set_date
from functions.documents.word.editing.dates import iso_moment
from functions.documents.word.editing.overwriting import typed_in, write_line
from functions.documents.word.editing.pictures import InlinePictures
from functions.documents.word.forms import values
from functions.documents.word.forms.control import ControlField, is_among_cells
from functions.documents.word.forms.field import Kind, Picture, Value
from functions.documents.word.reading.styles import is_set
from ontology.errors import brief

_GREY = (230, 230, 230)


class TextControl(ControlField):
    """Plain text or rich text. Without a `w:text`, its `setting` is the control itself."""

    kind: Kind = "text"

    @property
    def details(self) -> list[str]:
        cells = [f"{len(self._holders)} cells, with tabs between"] if self._holders[1:] else []
        count = 0 if cells else len(self.control.paragraphs)
        extent = [f"spans {count} paragraphs"] if count > 1 else []
        return [*super().details, *(["one line"] if self._is_one_line else []), *cells, *extent]

    def checked(self, given: object) -> Value:
        if values.is_blank(given):
            return None
        text = values.as_text(given)
        if self._is_one_line and "\n" in text:
            raise values.Unsuitable("one line of text, such as the lines joined by commas")
        kept = [] if self.control.is_prompting else self._text.split("\t")[1 : len(self._holders)]
        if text.count("\t") < len(kept):
            raise values.Unsuitable(f"a text for each cell, with tabs as in {brief(self._text)}")
        return text.rstrip("\t") if self._holders[1:] else text

    def _show(self, value: Value) -> str:
        self._show_text(text := str(value or ""), as_paragraphs=tag_of(self.setting) != "text")
        return text

    def _remarks(self) -> list[str]:
        has_table = any(each.find("{*}tbl") is not None for each in self._holders)
        return ["held a table, which the new text has replaced."] if has_table else []

    @property
    def _is_one_line(self) -> bool:
        is_plain = tag_of(self.setting) == "text"
        return is_plain and not is_true(word_attribute(self.setting, "multiLine"))


class DateControl(ControlField):
    kind: Kind = "date"

    @property
    def details(self) -> list[str]:
        return [*super().details, f"shown as {date_format(self.setting).pattern}"]

    @property
    def value(self) -> Value:
        if super().value is None:
            return None
        format = date_format(self.setting)
        stored = iso_moment(word_attribute(self.setting, "fullDate") or "")
        shown = format.read(self._text) if self._is_gregorian else None
        # The text may leave out the day or the century, and may have been edited by itself.
        is_stale = stored and shown and shown != format.read(format.show(stored))
        day = shown if is_stale else stored or shown
        return values.as_date(day, format) if day else self._text

    def checked(self, given: object) -> Value:
        return None if values.is_blank(given) else values.as_date(given, date_format(self.setting))

    def _show(self, value: Value) -> str:
        day = value if isinstance(value, date) else None
        self._show_text(text := date_format(self.setting).show(day) if day else "")
        return set_date(self.setting, day, text)

    def _remarks(self) -> list[str]:
        format = date_format(self.setting)
        if not self._is_gregorian:
            return ["has a calendar of its own, but its text now gives the Gregorian date."]
        if format.lacks_names:
            return [f"is in {format.locale}, but its text now has English names of months or days."]
        return []

    @property
    def _is_gregorian(self) -> bool:
        return (word_attribute(self.setting.find("{*}calendar")) or "gregorian").startswith("greg")


class TickBoxControl(ControlField):
    kind: Kind = "tick box"

    @property
    def value(self) -> Value:
        return is_set(self.setting.find("{*}checked"))

    def checked(self, given: object) -> Value:
        return values.as_tick(given)

    def _show(self, value: Value) -> str:
        self._show_text(self.control.text_for("true" if value else "false"))
        state = self.setting.find("{*}checkedState" if value else "{*}uncheckedState")
        if font := word_attribute(state, "font"):  # Each state's symbol may have its own.
            for node in (node for each in self.control.paragraphs for node in typed_in(each)):
                _set_font(parent_of(node), font)
        return self.control.adopt_text()


class ListControl(ControlField):
    kind: Kind = "drop-down list"

    @property
    def details(self) -> list[str]:
        return [*super().details, values.listed(self._choices)]

    def checked(self, given: object) -> Value:
        if values.is_blank(given):
            return None
        return values.as_choice(given, self._choices, takes_any=self.kind == "combo box")

    def _show(self, value: Value) -> str:
        self._show_text(str(value or ""))
        return self.control.adopt_text()

    @property
    def _choices(self) -> dict[str, str]:
        return {text: value for text, value in self.control.choices().items() if text.strip()}


class ComboBoxControl(ListControl):
    kind: Kind = "combo box"


class PictureControl(ControlField):
    kind: Kind = "picture"

    @property
    def value(self) -> Value:
        package, blip = self.story.package, self.element.find(".//{*}blip")
        if self.control.is_prompting or blip is None:
            return None
        id = blip.get(package.relationship_attribute("embed"))
        parts = (each.target for each in package.relationships(self.story.part) if each.id == id)
        return next((Picture(package.read(each)) for each in parts if each in package), None)

    def checked(self, given: object) -> Value:
        return None if values.is_blank(given) else values.as_picture(given)

    def _show(self, value: Value) -> str:
        data = value if isinstance(value, bytes) else b""
        image, pictures = image_from(data or _grey_square()), self.element.findall(".//{*}pic")
        for picture in pictures:
            show_image(self.story, picture, image, is_whole=bool(data))
        if not pictures:
            holder = next(iter(self.control.paragraphs), None)
            holder = append_child(self._holders[0], "p") if holder is None else holder
            write_line(holder, "", None)
            run = append_child(holder, "r")
            run.append(
                self.story.package.view(InlinePictures).drawing(self.story, run, image, None)
            )
        self.control.set_prompting(not data)
        return b64encode(data).decode()


_KINDS: dict[str, type[ControlField]] = {
    "text": TextControl,
    "date": DateControl,
    "checkbox": TickBoxControl,
    "dropDownList": ListControl,
    "comboBox": ComboBoxControl,
    "picture": PictureControl,
}
_NO_FIELDS = (
    *("docPartObj", "docPartList", "citation", "bibliography", "equation"),
    *("group", "repeatingSection", "repeatingSectionItem"),
)
_TAGS_OF_OTHER_PROGRAMS = ("goog_rdk_", "MENDELEY_", "Citavi")
"""Google Docs keeps its suggestions in controls, and reference managers their citations."""


def control_field(story: Story, element: Element) -> ControlField | None:
    """Return a `w:sdt` as a field, or None if it is one such as a table of contents."""
    control = Control(element)
    is_foreign = (word_attribute(control.setting("tag")) or "").startswith(_TAGS_OF_OTHER_PROGRAMS)
    needed = "{*}sdtContent//{*}tc" if is_among_cells(element) else "{*}sdtContent"
    has_content = element.find(needed) is not None
    if is_foreign or not has_content or control.setting(*_NO_FIELDS) is not None:
        return None
    if (setting := control.setting(*_KINDS)) is None:
        return TextControl(story, element, element)
    return _KINDS[tag_of(setting)](story, element, setting)


def _grey_square() -> bytes:
    """Return the image that stands for no picture."""
    import PIL.Image

    PIL.Image.new("RGB", (96, 96), _GREY).save(buffer := BytesIO(), "png")
    return buffer.getvalue()


def _set_font(run: Element, font: str) -> None:
    properties = ensure_in_order(run, "rPr", ["rPr"])
    fonts = ensure_in_order(properties, "rFonts", ["rStyle", "rFonts"])
    for script in ("ascii", "eastAsia", "hAnsi"):
        fonts.attrib.pop(qualified(fonts, f"{script}Theme"), "")
        fonts.set(qualified(fonts, script), font)
