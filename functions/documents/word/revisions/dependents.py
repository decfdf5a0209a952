"""Keeps notes, comments and the data of content controls in step with text that comes or goes."""

from collections.abc import Iterator, Mapping

from functions.documents.editing.copying import drop_unused, relationships_in_use
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, remove, word_attribute
from functions.documents.paragraphs.story import Story
from functions.documents.stories import stories_of
from functions.documents.word.editing.controls import Control
from functions.documents.word.editing.editor import DocumentEditor
from functions.documents.word.editing.notes import referenced, remove_comments
from functions.documents.word.revisions.marks import ADDING, REMOVING


class Dependents:
    """What depends on some marks. Make it before they are settled, and `update` it after."""

    def __init__(self, package: Package, marks: Mapping[Story, list[Element]]) -> None:
        self._package = package
        self._referenced = {x: self._ids_in_use(x) for x in ("footnote", "endnote", "comment")}
        controls = {
            Control(control): story
            for story, own in marks.items()
            for mark in own
            if mark.tag.endswith((*ADDING, *REMOVING))
            for control in mark.iterancestors("{*}sdt")
        }
        self._controls = {control: (story, control.text) for control, story in controls.items()}

    def update(self) -> Iterator[str]:
        """Remove the notes and comments that nothing refers to now, and store controls' values."""
        for kind in ("footnote", "endnote"):
            self._remove_notes(kind, self._referenced[kind] - self._ids_in_use(kind))
        if lost := self._referenced["comment"] - self._ids_in_use("comment"):
            self._remove_comments(lost)
        yield from self._store_values()

    def _ids_in_use(self, kind: str) -> set[str]:
        return {id for x in self._package.view(stories_of) for id in referenced(x.root, kind)}

    def _remove_notes(self, kind: str, ids: set[str]) -> None:
        package = self._package
        for part in package.related(package.main, f"{kind}s") if ids else ():
            used = relationships_in_use(package, part)
            for note in list(package.changed(part)):
                if word_attribute(note, "id") in ids:
                    remove(note)
            drop_unused(package, part, used)

    def _remove_comments(self, ids: set[str]) -> None:
        for story in self._package.view(stories_of):
            for end in list(story.root.iter("{*}commentRangeStart", "{*}commentRangeEnd")):
                if word_attribute(end, "id") in ids:
                    self._package.changed(story.part)
                    remove(end)
        remove_comments(self._package, ids)

    def _store_values(self) -> Iterator[str]:
        editor = DocumentEditor(self._package)
        for control, (story, text) in self._controls.items():
            content = control.element.find("{*}sdtContent")
            is_there = story.root in control.element.iterancestors()
            if content is None or not is_there or control.setting("showingPlcHdr") is not None:
                continue
            if control.text != text or control.setting("text") is not None:
                editor.record(story, content)
        return editor.finish()
