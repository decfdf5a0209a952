"""`replace`, which changes the matched characters of a file and nothing else."""

import re
from collections.abc import Iterator, Mapping
from functools import partial

from functions.documents.errors import CannotEdit, NoMatch
from functions.documents.files import Edited, File
from functions.documents.opc.package import Package
from functions.documents.opening import Edit, open_package
from functions.documents.paragraphs.editor import TextEditor
from functions.documents.paragraphs.paragraph import Paragraph
from functions.documents.paragraphs.replacer import Replacer
from functions.documents.reading.searching import addressed_texts, nearest, pattern_for
from functions.documents.stories import paragraphs_of, stories_of
from functions.documents.word.editing.editor import DocumentEditor, fields_by_story
from functions.documents.workbook.editing.editor import KEPT_CURRENT
from functions.documents.workbook.editing.replacing import replace_in_cells
from ontology.errors import brief

# Replacing text adds and removes no paragraph or field.
_VIEWS_KEPT_CURRENT = (stories_of, fields_by_story, *KEPT_CURRENT)


def replace(file: File, replacements: Mapping[str, str], track: bool = False) -> Edited:
    """Replace each text everywhere, all in one pass. Raises `NoMatch` if one is nowhere.

    With `track`, a document gets revisions in the acting user's name.
    """
    replacer, edit = Replacer(replacements), Edit(file, track)
    package = edit.package
    editor = _editor_for(package, track)
    for paragraph in paragraphs_of(package):
        if replacer.pattern.search(paragraph.text):
            _in_paragraph(paragraph, replacer, editor)
    notes = replace_in_cells(package, replacer) if package.kind == "workbook" else []
    for old in replacer.unmatched():
        _refuse_if_absent(old, open_package(file), replacer)
    notes += [*editor.finish(), *_notes_on_chart_data(package, replacer)]
    return edit.result([*replacer.notes(), *notes], current=_VIEWS_KEPT_CURRENT)


def _editor_for(package: Package, track: bool) -> TextEditor:
    if package.kind == "document":
        return DocumentEditor(package, is_tracked=track)
    return TextEditor(package)


def _in_paragraph(paragraph: Paragraph, replacer: Replacer, editor: TextEditor) -> None:
    place = None if paragraph.is_copy else lambda: paragraph.address
    if replacer.apply(paragraph.element, place, partial(editor.write, paragraph.story)):
        paragraph.refresh()


def _refuse_if_absent(old: str, original: Package, replacer: Replacer) -> None:
    """Say why a text was not replaced, unless it was only inside a longer text that was."""
    texts = list(addressed_texts(original))
    pattern = re.compile(pattern_for(old))
    if any(pattern.search(text) for _, text in texts):
        return
    if pattern.search("\n".join(text for _, text in texts)):
        raise CannotEdit(
            f"{brief(old)} runs over consecutive paragraphs or cells in {original.label}, and "
            "a match cannot. Give each paragraph's part as a replacement of its own."
        )
    message = f"{original.label} has no {brief(old)}. {nearest(old, texts)}"
    if any(replacer.counts.values()):
        message += " Other texts matched, but all must: pass only those that this file has."
    raise NoMatch(message)


def _notes_on_chart_data(package: Package, replacer: Replacer) -> Iterator[str]:
    for story in package.view(stories_of):
        if story.address.has("chart"):
            values = (each.text or "" for each in story.root.iter("{*}v"))
            if any(map(replacer.pattern.search, values)):
                yield (
                    f"The data of {story.address} also match, and were left: they come from its "
                    "workbook. Use replace_chart_data, or set_cells for a chart on a sheet."
                )
