"""Puts new paragraphs in a Word document, on the right side of what bounds their neighbour."""

from collections.abc import Iterator
from itertools import pairwise

from functions.documents.editing.new_paragraphs import (
    NewParagraph,
    is_blank,
    pass_on_note_mark,
    put_beside,
)
from functions.documents.editing.notes import Routine
from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import (
    WRAPPERS,
    Element,
    ancestor_of,
    ensure_in_order,
    parent_of,
    qualified,
    remove,
    tag_of,
)
from functions.documents.paragraphs.paragraph import is_deleted, text_of
from functions.documents.paragraphs.runs import Runs, overwrite
from functions.documents.paragraphs.story import Story
from functions.documents.paragraphs.table_grid import continues_merge
from functions.documents.places import Place
from functions.documents.word.editing.deletion import refuse_if_separator
from functions.documents.word.editing.neighbours import Neighbours
from functions.documents.word.editing.removal import blocks_in, holder_of
from functions.documents.word.fields.field import Fields
from functions.documents.word.reading.clauses import blocks_under, typed_number
from functions.documents.word.reading.numbering import Numbering, bare
from ontology.errors import brief, counted, listing

_CONTROLS_OF_ONE_THING = (
    *("text", "date", "dropDownList", "comboBox", "checkbox", "picture"),
    *("dataBinding", "docPartObj", "showingPlcHdr", "bibliography"),
)


def insert_in_document(
    neighbour: Place, new: list[NewParagraph], *, before: bool, at_end: bool
) -> list[str]:
    """Add paragraphs beside a paragraph or a table, and return notes.

    `at_end` says that the address was that of a whole cell, note or story. If that is empty, the
    new paragraphs replace its blank one.
    """
    story, block = neighbour
    refuse_if_lost(neighbour, before)
    neighbours = Neighbours(neighbour, before=before, at_end=at_end)
    added = neighbours.paragraphs_for(new)
    is_placeholder = at_end and is_blank(block) and len(list(blocks_in(holder_of(block)))) == 1
    owned = [] if before else _blocks_under(story, block)
    put_beside(_outer_edge(block, before), added, before)
    if is_placeholder and next(block.iter("{*}bookmarkStart", "{*}del", "{*}sectPr"), None) is None:
        pass_on_note_mark(block, added[0])
        remove(block)
    elif not before and not is_blank(block):
        _pass_on_section_break(block, added[-1])
    notes = neighbours.notes
    if owned and owned[-1] not in _blocks_under(story, block):
        notes.append(
            f"What was under {neighbour.address} is now under the new text. To add after all of "
            f"that clause instead, pass after={str(story.address_of(owned[-1]))!r}."
        )
    return [*notes, *_notes_on_numbers(story, added, neighbours)]


def insert_blocks(neighbour: Place, blocks: list[Element], *, before: bool) -> None:
    """Add ready-made paragraphs and tables, with the empty paragraphs that Word needs by tables."""
    block = neighbour.element
    refuse_if_lost(neighbour, before)
    put_beside(_outer_edge(block, before), blocks, before)
    last = next(x for x in reversed(blocks) if tag_of(x) in ("p", "tbl", *WRAPPERS))
    if not before and block.find("{*}pPr/{*}sectPr") is not None and not is_blank(block):
        if tag_of(last) != "p":
            blocks[-1].addnext(last := block.makeelement(qualified(block, "p")))
        _pass_on_section_break(block, last)
    added = {table for each in blocks for table in each.iter("{*}tbl")}
    for one, other in pairwise([*blocks_in(holder_of(block)), None]):
        is_seam = (one in added) != (other in added)
        if (
            is_seam
            and one is not None
            and all(x is None or tag_of(x) == "tbl" for x in (one, other))
        ):
            one.addnext(one.makeelement(qualified(one, "p")))


def _blocks_under(story: Story, block: Element) -> list[Element]:
    return blocks_under(story.package, block, block.itersiblings("{*}p", "{*}tbl"))


def refuse_if_lost(neighbour: Place, before: bool) -> None:
    """Refuse a place where new text would not show, or would not last."""
    story, block = neighbour
    refuse_if_separator(neighbour)
    if continues_merge(ancestor_of(block, "tc"), "vMerge"):
        raise CannotEdit(
            f"{neighbour.address} is merged into the cell above, so its text would not show. Give "
            "the address of the first cell of the merge."
        )
    if is_deleted(block):
        raise CannotEdit(
            f"{neighbour.address} is in a row that a tracked change deletes. Reject that first, or "
            "give another address."
        )
    for field in Fields(story.root).around(block, before):
        if field.is_updated:
            raise CannotEdit(
                f"{neighbour.address} is inside a {field.kind} field, whose text Word writes anew "
                "when it updates fields. Give an address outside it. A table of contents follows "
                "the headings by itself."
            )


def _outer_edge(block: Element, before: bool) -> Element:
    """Return a block, or else the bookmark's end or the content control that bounds it."""
    marks = ("Start",) if before else ("End",)
    edge = block
    for sibling in block.itersiblings(preceding=before):
        if not tag_of(sibling).endswith(marks):
            return edge
        edge = sibling
    if tag_of(parent_of(block)) == "sdtContent":
        control = parent_of(parent_of(block))
        if any(tag_of(each) in _CONTROLS_OF_ONE_THING for each in control.iterfind("{*}sdtPr/*")):
            return _outer_edge(control, before)
    return edge


def _pass_on_section_break(paragraph: Element, last: Element) -> None:
    """Keep what follows a section's last text in that section, as pressing Enter there does."""
    for section in paragraph.findall("{*}pPr/{*}sectPr"):
        ensure_in_order(last, "pPr", ["pPr"]).append(section)


def _notes_on_numbers(story: Story, added: list[Element], neighbours: Neighbours) -> Iterator[str]:
    numbers = story.package.view(Numbering).numbers_in(story.root)
    for paragraph in added:
        if (number := numbers.get(paragraph)) and (typed := typed_number(text_of(paragraph))):
            yield _mend_typed_number(paragraph, number, typed)
    styles = listing(list(dict.fromkeys(repr(neighbours.style_name(x)) for x in added)))
    given = [numbers[each].rstrip(".") for each in added if numbers.get(each)]
    numbered = f", numbered {listing(given)}" if given else ""
    yield Routine(f"Inserted {counted(len(added), 'paragraph')} in the style {styles}{numbered}.")


def _mend_typed_number(paragraph: Element, number: str, typed: str) -> str:
    """Take a number off the start of a text if Word shows the same one, and return a note."""
    runs = Runs(paragraph)
    rest = runs.text.lstrip().removeprefix(typed).lstrip()
    if bare(typed) != bare(number):
        return (
            f"Word puts the number {number} before {brief(runs.text)}, which starts with a number "
            "of its own. Leave that out of the text, or pass a style that has no numbering."
        )
    overwrite(runs.spans(0, len(runs.text) - len(rest)), "")
    return Routine(f"Word numbers {brief(rest)} itself, so the typed {typed} was left out.")
