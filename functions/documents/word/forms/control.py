"""What all content controls that are fields share: names, prompts and bound data."""

from abc import abstractmethod
from copy import deepcopy
from functools import cached_property

from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    parent_of,
    remove,
    tag_of,
    word_attribute,
)
from functions.documents.paragraphs.paragraph import is_deleted, text_of
from functions.documents.paragraphs.story import Story
from functions.documents.word.editing.bindings import BoundValue, Stores
from functions.documents.word.editing.controls import Control, placeholder_styles
from functions.documents.word.editing.overwriting import typed_in, write_line, write_paragraphs
from functions.documents.word.editing.prompts import Prompt, prompt_of
from functions.documents.word.forms.field import FormField, Value
from functions.documents.word.reading.numbering import has_deleted_mark


class ControlField(FormField):
    """A content control. Each subclass is one kind, which `setting` describes."""

    def __init__(self, story: Story, element: Element, setting: Element) -> None:
        super().__init__(story, element)
        self.control, self.setting = Control(element), setting
        self.data = ""
        """What `write` has stored for it, in the form that bound data has."""

    @property
    def start(self) -> Element:
        return next(iter(self.control.paragraphs), self.element)

    @property
    def names(self) -> list[str]:
        given = (word_attribute(self.control.setting(each)) or "" for each in ("tag", "alias"))
        return [each.strip() for each in given if each.strip()]

    @property
    def prompt(self) -> Prompt:
        return prompt_of(self.control, self.story.package)

    @property
    def is_locked(self) -> bool:
        return word_attribute(self.control.setting("lock")) in ("contentLocked", "sdtContentLocked")

    @property
    def details(self) -> list[str]:
        return [f"titled {title!r}" for title in self.names[1:] if title != self.names[0]]

    @property
    def markup(self) -> list[Element]:
        return [self.element]

    @property
    def bound_value(self) -> BoundValue | None:
        binding = self.control.setting("dataBinding")
        return None if binding is None else self.story.package.view(Stores).find(binding)

    @property
    def value(self) -> Value:
        return None if self.control.is_prompting or not self._text.strip() else self._text

    def write(self, value: Value) -> list[str]:
        remarks = self._remarks()
        self.data = self._show(value)
        return [*remarks, *self._store()]

    def follow(self, leader: FormField, value: Value) -> None:
        if type(leader) is type(self) and self.kind not in ("drop-down list", "combo box"):
            self._show(value)
        elif isinstance(leader, ControlField):
            self._show_text(leader.data and self.control.text_for(leader.data))
            self.control.adopt_text()
        self._unbind_rich_text()

    @abstractmethod
    def _show(self, value: Value) -> str:
        """Put a value in the control, and return it in the form that bound data has."""

    def _remarks(self) -> list[str]:
        return []

    def _store(self) -> list[str]:
        if self._unbind_rich_text():
            return ["is no longer bound to the document's data, which held formatted text."]
        package, binding = self.story.package, self.control.setting("dataBinding")
        if binding is not None and (target := package.view(Stores).find_or_add(binding)):
            target.write(package, self.data)
        return []

    def _unbind_rich_text(self) -> bool:
        """Word would load the old text again from data that holds a whole document."""
        binding, target = self.control.setting("dataBinding"), self.bound_value
        if binding is None or target is None or not target.is_rich_text:
            return False
        remove(binding)
        return True

    @cached_property
    def _holders(self) -> list[Element]:
        """The cells that it is around or, if there are none, its `w:sdtContent`."""
        if not is_among_cells(self.element):
            return self.element.findall("{*}sdtContent")
        table = ancestor_of(self.element, "tbl")
        return [each for each in self.element.iter("{*}tc") if ancestor_of(each, "tbl") is table]

    @cached_property
    def _text(self) -> str:
        """Its text, with a line for each paragraph and a tab between two cells."""
        if self.control.is_in_paragraph:
            return self.control.text
        texts = [_text_in(each) for each in self._holders]
        return "\t".join(texts).rstrip("\t") if len(texts) > 1 else texts[0]

    def _show_text(self, text: str, *, as_paragraphs: bool = False) -> None:
        """Show a text, or the prompt if there is none."""
        keeps_same = bool(text) and not self.control.is_prompting
        properties = self._format_of_values()
        self.control.set_prompting(not text)
        if not text:
            text, properties, _ = self.prompt
        texts = text.split("\t", len(self._holders) - 1)
        texts += [""] * (len(self._holders) - len(texts))
        for holder, own in zip(self._holders, texts, strict=True):
            if self.control.is_in_paragraph:
                write_line(holder, own, properties)
            else:
                lines = own.split("\n") if as_paragraphs else [own]
                write_paragraphs(holder, lines, properties, keeps_same=keeps_same)

    def _format_of_values(self) -> Element | None:
        """Return the format of its present value or, after a prompt, the one that it prescribes."""
        nodes = (node for each in self.control.paragraphs for node in typed_in(each))
        texts = (each for each in nodes if tag_of(each) == "t")
        first = None if self.control.is_prompting else next(texts, None)
        found = self.control.setting("rPr") if first is None else parent_of(first).find("{*}rPr")
        if found is not None and (found := deepcopy(found)).find("{*}rStyle") is not None:
            unwanted = {"Hyperlink", *self.story.package.view(placeholder_styles)}
            found[:] = [
                x for x in found if tag_of(x) != "rStyle" or word_attribute(x) not in unwanted
            ]
        return found


def is_among_cells(control: Element) -> bool:
    """Return whether a `w:sdt` is around a table's cells or rows."""
    level = ancestor_of(control, "tbl", "tc")
    return level is not None and tag_of(level) == "tbl"


def _text_in(holder: Element) -> str:
    """Return the text of a cell or a control, without text boxes and tracked deletions."""
    box = ancestor_of(holder, "txbxContent")
    own = (x for x in holder.iter("{*}p") if ancestor_of(x, "txbxContent") is box)
    lines = (text_of(x) + ("" if has_deleted_mark(x) else "\n") for x in own if not is_deleted(x))
    return "".join(lines).removesuffix("\n")
