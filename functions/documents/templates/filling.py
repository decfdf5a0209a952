"""`fill`, which runs the Jinja2 tags in a document, a deck or a workbook."""

from collections.abc import Iterator, Mapping

from functions.documents.addresses import Address, Numbered
from functions.documents.drawing.repairs import Repairs
from functions.documents.editing.identifiers import find_copies, stamp_originals
from functions.documents.files import Edited, File
from functions.documents.formats import Kind
from functions.documents.opc.package import Package
from functions.documents.opc.xml import serialise
from functions.documents.opening import Edit
from functions.documents.paragraphs.editor import TextEditor
from functions.documents.paragraphs.runs import Runs, overwrite
from functions.documents.paragraphs.story import Story
from functions.documents.slides.deck import slides_of
from functions.documents.slides.editing.slide_list import Deck
from functions.documents.slides.repairs import SlideRepairs
from functions.documents.stories import stories_of
from functions.documents.templates.advice import nothing_to_fill
from functions.documents.templates.attributes import mark_attributes, relate_links
from functions.documents.templates.blocks import arrange_blocks
from functions.documents.templates.cells import fill_cells
from functions.documents.templates.columns import CellTags
from functions.documents.templates.dashes import join_at_dashes
from functions.documents.templates.inserts import Inserts
from functions.documents.templates.jinja import Context, evaluated, explaining, loop_in
from functions.documents.templates.marks import Marks, finish_text
from functions.documents.templates.merge_fields import fill_merge_fields
from functions.documents.templates.pictures import place_pictures
from functions.documents.word.editing.editor import DocumentEditor
from functions.documents.word.editing.repairs import DocumentRepairs
from ontology.errors import InvalidValue, brief

_FORMATS: dict[Kind, tuple[type[TextEditor], type[Repairs]]] = {
    "document": (DocumentEditor, DocumentRepairs),
    "deck": (TextEditor, SlideRepairs),
    "workbook": (TextEditor, Repairs),
}


def fill(template: File, context: Context, track: bool = False) -> Edited:
    """Fill a template's Jinja2 tags. Values stay text, and a missing name is an error.

    An image, given as bytes, a Media or a Pillow image, becomes a picture. Word's merge fields are
    filled too, by their names in any case. One that the context lacks stays, with a note.
    """
    if not isinstance(context, Mapping):
        raise InvalidValue(f"The context is a dict of names and values, not {brief(context)}.")
    edit = Edit(template, track)
    edit.references.is_filling = True
    package = edit.package
    before = package.copy()
    notes = fill_cells(package, context) if package.kind == "workbook" else []
    by_slide = dict(_repeat_slides(package, context)) if package.kind == "deck" else {}
    editor_type, repairs_type = _FORMATS[package.kind]
    editor = editor_type(package)
    for story in _outermost_first(package):
        own = by_slide.get(Address(story.address.steps[:1]), context)
        notes += _fill_story(story, own, editor, repairs_type)
    package.forget_views()
    notes += editor.finish()
    if package.kind == "document":  # After the tags, so that no value is read as one.
        notes += fill_merge_fields(package, context)
    if not notes and not package.differs_from(before):
        notes.append(nothing_to_fill(package))
    return edit.result(notes)


def _outermost_first(package: Package) -> Iterator[Story]:
    """Yield each story after the one that holds it, whose blocks may copy it or leave it out."""
    done: set[str] = set()
    while pending := [each for each in stories_of(package) if each.part not in done]:
        depth = min(len(each.address.steps) for each in pending)
        for story in (each for each in pending if len(each.address.steps) == depth):
            done.add(story.part)
            yield story


def _fill_story(
    story: Story, context: Context, editor: TextEditor, repairs_type: type[Repairs]
) -> list[str]:
    marks = Marks()
    marks.mark_paragraphs([each.element for each in story.paragraphs], story.address_of)
    mark_attributes(story, marks)
    if not marks.tags:
        return []
    package = story.package
    filled_story = Story(package, story.part, story.address)  # Its addresses will be new.
    repairs = repairs_type(filled_story)
    cell_tags, inserts = CellTags(story, marks), Inserts()
    if package.kind == "document":
        join_at_dashes([each.element for each in story.paragraphs], marks)
    stamp_originals(story.root)
    arrange_blocks(story.root, marks)
    # Moving a large tree's content into another would take lxml quadratic time.
    package.write(story.part, serialise(marks.render(story.root, context, inserts=inserts)))
    root = package.changed(story.part)
    notes = cell_tags.apply(Story(package, story.part, story.address), inserts)
    for element in finish_text(root):
        editor.record(filled_story, element)
    copies = find_copies(root)
    notes += place_pictures(filled_story, inserts)
    relate_links(filled_story)
    return [*notes, *repairs.apply(copies)]


def _repeat_slides(package: Package, context: Context) -> Iterator[tuple[Address, Context]]:
    """Copy each slide that has a `{%slide for ... %}`, and yield every address and context."""
    deck, number = Deck(package), 1
    for part in slides_of(package):
        contexts = _take_loop(Story(package, part, Address.of(Numbered("slide", number))), context)
        if not contexts:
            deck.delete(number)
        elif len(contexts) > 1:
            deck.copy(number, times=len(contexts) - 1)
        for own in contexts:
            yield Address.of(Numbered("slide", number)), own
            number += 1


def _take_loop(slide: Story, context: Context) -> list[Context]:
    """Remove a slide's loop, if it has one, and return a context for each time that it is shown."""
    loops = [(each, loop) for each in slide.paragraphs if (loop := loop_in(each.text, "slide"))]
    if not loops:
        return [context]
    slide.package.changed(slide.part)
    paragraph, loop = loops[0]
    overwrite(Runs(paragraph.element).spans(*loop.span()), "")
    with explaining(str(paragraph.address), context):
        return [{**context, loop[1]: item} for item in evaluated(loop[2], context)]
