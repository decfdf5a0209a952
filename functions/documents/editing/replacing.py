"""`replace`, which changes the matched characters of a file and nothing else."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from functions.documents.errors import CannotEdit, NoMatch
from functions.documents.files import Edited, File
from functions.documents.labels.catalogue import Labels
from functions.documents.opc.package import Package
from functions.documents.opening import Edit, open_package
from functions.documents.paragraphs.editor import TextEditor
from functions.documents.paragraphs.paragraph import Paragraph
from functions.documents.reading.metadata import notes_on_metadata
from functions.documents.reading.patterns import Words
from functions.documents.reading.searching import nearest, notes_on_case, searchable_texts
from functions.documents.rewriting.blocks import BlockWriter
from functions.documents.rewriting.comment_replacing import CommentReplacing
from functions.documents.rewriting.label_replacing import LabelReplacing
from functions.documents.rewriting.left_in_metadata import notes_on_old_text
from functions.documents.rewriting.new_texts import NewText
from functions.documents.rewriting.replacements import Replacement, Replacements
from functions.documents.rewriting.replacer import Replacer
from functions.documents.rewriting.restructuring import Restructuring
from functions.documents.rewriting.rewriter import Rewriter
from functions.documents.stories import paragraphs_of, stories_of
from functions.documents.word.editing.editor import editor_for, fields_by_story
from functions.documents.workbook.editing.editor import KEPT_CURRENT
from functions.documents.workbook.editing.replacing import CellReplacing


def replace(
    file: File,
    replacements: Mapping[Words, NewText],
    track: bool = False,
    ignore_case: bool = False,
) -> Edited:
    r"""Replace each text everywhere, all in one pass. Raises `NoMatch` if one is nowhere.

    A key may be a pattern from `re.compile`, whose new text may use `\1`. In new text, "\n" is a
    line break, and a list gives paragraphs. With `ignore_case`, new text takes the capitals of each
    match. With `track`, a document gets revisions in the acting user's name, and its comments
    are left alone. The file's properties and sheets' names are left, with a note if they match.
    """
    replacer = Replacer(Replacements(replacements, ignore_case))
    edit = Edit(file, track)
    package = edit.package
    in_metadata = list(notes_on_old_text(package, replacer.replacements))
    editor = editor_for(package, is_tracked=track)
    writer = BlockWriter(Rewriter(editor))
    labels = LabelReplacing(package, replacer, track)
    comments = CommentReplacing(package, replacer, track)
    (restructuring := Restructuring(package, replacer, writer)).apply(comments)
    for paragraph in paragraphs_of(package):
        is_due = paragraph.text and paragraph.element not in restructuring.done
        if is_due and replacer.replacements.is_near(paragraph.text):
            if comments.spares(paragraph):
                comments.leave(paragraph, replacer.replacements.found_in(paragraph.text))
            else:
                _in_paragraph(paragraph, replacer, editor)
    cells = CellReplacing(package, replacer) if package.kind == "workbook" else None
    notes = [*restructuring.notes(), *labels.apply(), *(cells.finish() if cells else ())]
    for each in replacer.unmatched():
        _refuse_if_absent(each, open_package(file), replacer)
    notes += [*_notes_on_chart_data(package, replacer.replacements.found_in), *writer.finish()]
    notes += (x for x in in_metadata if x.holds(package))  # A content control may have set one.
    current: list[object] = []
    if not restructuring.done:  # No paragraph, field or link was added or removed.
        current = [stories_of, fields_by_story, *KEPT_CURRENT]
        current += [] if labels.has_changed else [Labels]
    return edit.result([*replacer.notes(), *comments.notes(), *notes], current=current)


def _in_paragraph(paragraph: Paragraph, replacer: Replacer, editor: TextEditor) -> None:
    place = None if paragraph.is_copy else lambda: paragraph.address
    if replacer.apply(paragraph.element, place, partial(editor.write, paragraph.story)):
        paragraph.refresh()


def _refuse_if_absent(replacement: Replacement, original: Package, replacer: Replacer) -> None:
    """Say why a text was not replaced, unless it was only inside a longer text that was."""
    texts, old = list(searchable_texts(original)), replacement.old
    if any(replacement.pattern.search(text) for _, text in texts):
        return
    if isinstance(old, str) and replacement.pattern.search("\n".join(x for _, x in texts)):
        raise CannotEdit(
            f"{replacement} runs from one cell, shape or table into another in {original.label}, "
            "and a match can only run over consecutive paragraphs. Give each part as a "
            "replacement of its own."
        )
    hint = next(notes_on_case(old, texts, []), nearest(old, texts) if isinstance(old, str) else "")
    hint = next(notes_on_metadata(original, replacement.pattern), hint)
    what = replacement if isinstance(old, str) else f"match of {replacement}"
    message = f"{original.label} has no {what}. {hint}".strip()
    if any(replacer.counts.values()):
        message += " Other texts matched, but all must: pass only those that this file has."
    raise NoMatch(message)


def _notes_on_chart_data(package: Package, found_in: Callable[[str], object]) -> Iterator[str]:
    """Yield a note for each chart in which a number matches, or a copy of a pivot table's text."""
    for story in package.view(stories_of):
        if story.address.has("chart"):
            root = story.root
            is_pivot = package.kind == "workbook" and root.find("{*}pivotSource") is not None
            caches = [root] if is_pivot else root.iter("{*}numCache", "{*}numLit")
            if any(found_in(x.text or "") for cache in caches for x in cache.iter("{*}v")):
                yield (
                    f"The data of {story.address} also match, and were left: they come from its "
                    "workbook. Use replace_chart_data, or set_cells for a chart on a sheet."
                )
