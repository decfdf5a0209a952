"""Edits a Word document's text, and keeps its content controls and their data in step."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from lxml import etree

from functions.documents.errors import CannotEdit
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, qualified, remove
from functions.documents.paragraphs.editor import TextEditor, listed_places
from functions.documents.paragraphs.runs import Runs, Span, can_overwrite, overwrite, receiver_of
from functions.documents.paragraphs.story import SMARTART_COPY, Story
from functions.documents.stories import stories_of
from functions.documents.word.editing.bindings import BoundValue, Stores
from functions.documents.word.editing.controls import Control, placeholder_styles
from functions.documents.word.editing.prompts import prompt_of
from functions.documents.word.editing.revisions import annotation_ids
from functions.documents.word.fields.field import Field, Fields
from ontology.errors import brief

_HOLD_NO_TEXT_VALUE = ("repeatingSection", "picture")


def fields_by_story(package: Package) -> dict[str, Fields]:
    """Return the fields of each story, by its part. This is a `Package.view`."""
    return {story.part: Fields(story.root) for story in package.view(stories_of)}


def editor_for(package: Package, *, is_tracked: bool = False) -> TextEditor:
    """Return the editor for the paragraphs of a file of any kind."""
    if package.kind == "document":
        return DocumentEditor(package, is_tracked=is_tracked)
    return TextEditor(package)


class DocumentEditor(TextEditor):
    """With `is_tracked`, it refuses an edit where Word cannot track one."""

    def __init__(self, package: Package, *, is_tracked: bool = False) -> None:
        super().__init__(package)
        self._is_tracked = is_tracked
        self._controls: dict[Control, Story] = {}
        self._fields_by_paragraph: dict[Element, dict[Element, Field]] = {}
        self._cut_fields: list[str] = []

    def write(self, story: Story, spans: list[Span], new: str) -> Element:
        for span in spans:
            self._record_controls(story, span.node)
        if len(spans) > 1 and not story.is_copy(spans[0].node):
            self._record_cut_fields(story, spans)
        self.record(story, node := self._rewrite(story, spans, new), new)
        return node

    def split_before(self, child: Element) -> Element:
        second = super().split_before(child)
        id = qualified(second, "id")
        for revision in second.xpath("self::*[@*] | *[local-name() = 'rPr']/*[@*]"):
            if id in revision.attrib:
                revision.set(id, str(next(self.package.view(annotation_ids))))
        return second

    def record(self, story: Story, node: Element, text: str = "") -> None:
        super().record(story, node, text)
        self._record_controls(story, node)

    def finish(self) -> Iterator[str]:
        yield from super().finish()
        if places := listed_places(self._cut_fields):
            yield (
                f"The match at {places} took in a field's result, which comes back when Word "
                "updates fields. To remove the field too, give the paragraph its new text with "
                "set_text. Or replace only the words on either side of it."
            )
        values = {control: self._settle(control) for control in self._controls}
        for control in self._without_copies(values):
            if control.has_unlisted_choice:
                yield (
                    f"{brief(control.text)} is not among the choices of the drop-down list at "
                    f"{self._place(control)}. `outline` lists them, and fill_form sets one."
                )
        if unbound := [self._place(each) for each in self._without_copies(self._store(values))]:
            yield (
                f"The content control at {listed_places(unbound)} is no "
                "longer bound to the document's data, from which Word would reload other text."
            )

    def _record_controls(self, story: Story, node: Element) -> None:
        for each in node.iterancestors("{*}sdt"):
            self._controls[Control(each)] = story

    def _record_cut_fields(self, story: Story, spans: list[Span]) -> None:
        """Remember the fields that are about to lose text, and will not get the new text."""
        if (paragraph := ancestor_of(node := receiver_of(spans).node, "p")) is None:
            return
        if paragraph not in self._fields_by_paragraph:
            fields = self.package.view(fields_by_story)[story.part]
            nodes = list(paragraph.iter("{*}t"))
            self._fields_by_paragraph[paragraph] = fields.updated_around(nodes)
        around = self._fields_by_paragraph[paragraph]
        kinds = {around[x.node].start: around[x.node].kind for x in spans if x.node in around}
        if node in around:
            del kinds[around[node].start]
        self._cut_fields += [f"{story.address_of(node)} ({kind})" for kind in kinds.values()]

    def _rewrite(self, story: Story, spans: list[Span], new: str) -> Element:
        if self._is_tracked and story.address.has("chart", "SmartArt", SMARTART_COPY):
            raise CannotEdit(
                f"The match at {story.address_of(spans[0].node)} is in a chart or SmartArt, where "
                "changes cannot be tracked. Replace it with track=False, or match a longer "
                "passage that is only in the text."
            )
        self.package.changed(story.part)
        return overwrite(spans, new)

    def _notes_on_fields(self) -> Iterator[str]:
        nodes = defaultdict(list)
        for new in self._written:
            nodes[new.story.part].append(new.node)
        fields: dict[Element, Field] = {}
        for part, own in nodes.items():
            fields |= self.package.view(fields_by_story)[part].updated_around(own)
        # A field that quotes the document stays right if what it quotes got the same edit.
        outside = {new.text for new in self._written if new.node not in fields}
        places = [
            f"{story.address_of(node)} ({field.kind})"
            for story, node, text in self._written
            if (field := fields.get(node)) and not story.is_copy(node)
            if not (field.quotes_the_document and text in outside)
        ]
        if places:
            yield (
                f"The text at {listed_places(places)} is a field's result, which Word works out "
                "anew when it updates fields. Change what the field reads as well, or lock it: "
                "with python-docx, set w:fldLock to 1 on its w:fldSimple or its first w:fldChar."
            )

    def _settle(self, control: Control) -> str:
        """Make a control's properties agree with its new text, and return its value."""
        if control.text == prompt_of(control, self.package).text:  # As when a filling is rejected.
            control.set_prompting(True)
        elif control.setting("showingPlcHdr") is not None:
            control.stop_prompting(self.package.view(placeholder_styles))
        return control.adopt_text()

    def _store(self, values: dict[Control, str]) -> list[Control]:
        """Write the values of bound controls to their data. Return those that had to be unbound."""
        bindings = {x: binding for x in values if (binding := _binding_of(x)) is not None}
        if not bindings:
            return []
        stores, unbound = Stores(self.package), []
        stored: dict[BoundValue, str] = {}
        for control, binding in bindings.items():
            if (target := stores.find_or_add(binding)) is None:
                continue
            if target.is_rich_text or not _agrees(control, values[control], stored.get(target)):
                remove(binding)
                unbound.append(control)
            elif target not in stored:
                stored[target] = values[control]
                target.write(self.package, values[control])
        for story in self.package.view(stories_of):
            self._update_other_controls(story, stores, stored)
        return unbound

    def _update_other_controls(
        self, story: Story, stores: Stores, stored: dict[BoundValue, str]
    ) -> None:
        """Give controls the text that Word would load into them, so that every reader agrees."""
        texts = {}
        for control in map(Control, story.root.iter("{*}sdt")):
            binding = None if control in self._controls else _binding_of(control)
            target = None if binding is None else stores.find(binding)
            if target is not None and target in stored:
                texts[control] = control.text_for(stored[target])
        stale = {control: text for control, text in texts.items() if text != control.text}
        for control, text in stale.items():
            self._set_text(story, control, text)
        if stale:
            for paragraph in story.paragraphs:
                paragraph.refresh()

    def _set_text(self, story: Story, control: Control, text: str) -> None:
        self.package.changed(story.part)
        for paragraph in control.paragraphs:
            runs = Runs(paragraph)
            if not runs.text and text:
                _add_blank_run(paragraph)
                runs = Runs(paragraph)
            if runs.text and can_overwrite(spans := runs.spans(0, len(runs.text))):
                self._rewrite(story, spans, text)
                text = ""
        self._settle(control)

    def _without_copies(self, controls: Iterable[Control]) -> list[Control]:
        return [each for each in controls if not self._controls[each].is_copy(each.element)]

    def _place(self, control: Control) -> str:
        first = next(iter(control.paragraphs), control.element)
        return str(self._controls[control].address_of(first))


def _binding_of(control: Control) -> Element | None:
    has_value = control.setting(*_HOLD_NO_TEXT_VALUE) is None
    return control.setting("dataBinding") if has_value else None


def _agrees(control: Control, value: str, stored: str | None) -> bool:
    """Return whether a control can share its data with one whose value has been stored."""
    return stored in (None, value) or control.text == control.text_for(stored or "")


def _add_blank_run(paragraph: Element) -> None:
    run = etree.SubElement(paragraph, qualified(paragraph, "r"))
    etree.SubElement(run, qualified(paragraph, "t")).text = " "
