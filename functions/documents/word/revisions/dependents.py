"""Keeps notes, comments and the data of content controls in step with text that comes or goes."""

from collections.abc import Iterator, Mapping

from functions.documents.commenting.word_threads import remove_threads
from functions.documents.editing.copying import drop_unused, relationships_in_use
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, remove, tag_of, word_attribute
from functions.documents.paragraphs.story import Story
from functions.documents.stories import stories_of
from functions.documents.word.editing.controls import Control
from functions.documents.word.editing.editor import DocumentEditor
from functions.documents.word.editing.notes import referenced
from functions.documents.word.revisions.marks import ADDING, REMOVING
from ontology.errors import counted


class Dependents:
    """What depends on some marks. Make it before they are settled, and `update` it after."""

    def __init__(self, package: Package, marks: Mapping[Story, list[Element]]) -> None:
        self._package = package
        self._comments = ids_in_use(package, "comment")
        controls = {
            Control(control): story
            for story, own in marks.items()
            for mark in own
            if tag_of(mark) in (*ADDING, *REMOVING)
            for control in mark.iterancestors("{*}sdt")
        }
        self._controls = {control: (story, control.text) for control, story in controls.items()}

    def update(self) -> Iterator[str]:
        """Remove the comments whose text has gone, and store the values of content controls."""
        if lost := self._comments - ids_in_use(self._package, "comment"):
            remove_threads(self._package, lost)
            yield f"{counted(len(lost), 'comment')} went with the text that was removed."
        yield from self._store_values()

    def _store_values(self) -> Iterator[str]:
        editor = DocumentEditor(self._package)
        for control, (story, text) in self._controls.items():
            content = control.element.find("{*}sdtContent")
            is_there = story.root in control.element.iterancestors()
            is_restored_prompt = control.is_prompting and not text.strip()
            if content is None or not is_there or is_restored_prompt:
                continue
            if control.text != text or _may_hold_other_text(control):
                editor.record(story, content)
        return editor.finish()


def _may_hold_other_text(control: Control) -> bool:
    """Return whether a control has bound text, which another program may have left as it was."""
    return all(control.setting(name) is not None for name in ("text", "dataBinding"))


def ids_in_use(package: Package, kind: str) -> set[str]:
    """Return the ids of the footnotes, endnotes or comments that any story refers to."""
    return {id for story in package.view(stories_of) for id in referenced(story.root, kind)}


def remove_notes(package: Package, kind: str, ids: set[str]) -> None:
    """Remove these footnotes or endnotes, with the parts that only they used."""
    for part in package.related(package.main, f"{kind}s") if ids else ():
        used = relationships_in_use(package, part)
        for note in list(package.changed(part)):
            if word_attribute(note, "id") in ids:
                remove(note)
        drop_unused(package, part, used)
