"""Removes blocks from a story of a Word document, and keeps what the rest of it depends on."""

from collections.abc import Iterator
from copy import deepcopy

from functions.documents.commenting.word_threads import remove_threads
from functions.documents.editing.new_paragraphs import is_blank, pass_on_note_mark
from functions.documents.opc.xml import (
    WRAPPERS,
    Element,
    children_named,
    parent_of,
    remove,
    tag_of,
    word_attribute,
)
from functions.documents.paragraphs.editor import listed_places
from functions.documents.paragraphs.story import Story
from functions.documents.word.editing.cuts import keep_fields_whole, keep_ranges_whole
from functions.documents.word.names import PARAGRAPH_ID

_BLOCKS = ("{*}p", "{*}tbl")


def remove_from_story(story: Story, elements: list[Element]) -> list[str]:
    """Remove elements of which none holds another, and return notes on what had to stay.

    `DocumentRepairs` must follow, to remove the notes and parts that are no longer used.
    """
    if comments := [each for each in elements if tag_of(each) == "comment"]:
        remove_threads(story.package, {word_attribute(each, "id") or "" for each in comments})
        elements = [each for each in elements if tag_of(each) != "comment"]
    going = set(elements)
    keep_fields_whole(story.root, going)
    keep_ranges_whole(story.root, going)
    holders = dict.fromkeys(holder_of(each) for each in elements if tag_of(each) in ("p", "tbl"))
    emptied: dict[Element, str] = {}
    for holder in holders:
        blocks = list(blocks_in(holder))
        emptied |= _needed(holder, blocks, going)
        _pass_on_marks(holder, blocks, [x for x in blocks if x not in going or x in emptied])
    notes = list(_notes_on(story, emptied))
    for element in elements:
        if element in emptied:
            _empty(element)
        else:
            _remove_with_empty_wrappers(element)
    return notes


def holder_of(block: Element) -> Element:
    """Return the body, cell, note or the like that a block is in, past any content control."""
    return next(each for each in block.iterancestors() if tag_of(each) not in WRAPPERS)


def blocks_in(holder: Element) -> Iterator[Element]:
    """Yield the paragraphs and tables of a body, a cell or the like, in content controls too."""
    return children_named(holder, "p", "tbl")


def _needed(holder: Element, blocks: list[Element], going: set[Element]) -> dict[Element, str]:
    """Return the paragraphs that must stay, though empty, each with a reason if it merits one."""
    needed: dict[Element, str] = {}
    kept = spare = None  # The last block that stays, and the last paragraph to go since then.
    for index, block in enumerate(blocks):
        if block not in going:
            if spare is not None and _is_table(kept) and _is_table(block):
                needed[spare] = "Word would join the tables on either side of it"
            kept, spare = block, None
        elif (section := _section_of(block)) is None:
            spare = block if tag_of(block) == "p" else spare
        elif kept is None or _section_of(kept) is not None:  # Nothing is left of its section.
            _pass_on_headers(section, holder, blocks[index + 1 :])
        else:
            needed[block] = "it ends a section, whose page set-up and headers would be lost"
            kept, spare = block, None
    if spare is not None and (kept is None or _is_table(kept)):
        needed[spare] = "Word needs one there" if is_blank(spare) else ""
    return needed


def _is_table(block: Element | None) -> bool:
    return block is not None and tag_of(block) == "tbl"


def _section_of(block: Element) -> Element | None:
    return block.find("{*}pPr/{*}sectPr")


def _pass_on_headers(section: Element, body: Element, later: list[Element]) -> None:
    """Give the next section the headers and footers that it inherited from one that goes."""
    following = (each for each in map(_section_of, later) if each is not None)
    if (heir := next(following, body.find("{*}sectPr"))) is not None:
        share_headers(section, heir)


def share_headers(section: Element, heir: Element) -> None:
    """Give a section each header and footer of another that it has none of its own for."""
    own = {(each.tag, word_attribute(each, "type")) for each in heir}
    for each in section.iterchildren("{*}headerReference", "{*}footerReference"):
        if (each.tag, word_attribute(each, "type")) not in own:
            heir.insert(0, deepcopy(each))


def _pass_on_marks(holder: Element, blocks: list[Element], kept: list[Element]) -> None:
    """Keep the number that opens a note, and the id by which a comment's replies know it."""
    paragraphs = [each for each in kept if tag_of(each) == "p"]
    if not paragraphs or tag_of(holder) not in ("footnote", "endnote", "comment"):
        return
    if blocks[0] is not kept[0]:
        pass_on_note_mark(blocks[0], paragraphs[0])
    if tag_of(holder) == "comment" and (id := blocks[-1].get(PARAGRAPH_ID)):
        paragraphs[-1].set(PARAGRAPH_ID, id)


def _notes_on(story: Story, emptied: dict[Element, str]) -> Iterator[str]:
    for reason in dict.fromkeys(filter(None, emptied.values())):
        places = [str(story.address_of(each)) for each in emptied if emptied[each] == reason]
        yield f"An empty paragraph stays at {listed_places(places)}, since {reason}."


def _empty(paragraph: Element) -> None:
    """Remove a paragraph's content, and whatever would show a number or a heading for it."""
    marks = paragraph.makeelement(paragraph.tag)
    pass_on_note_mark(paragraph, marks)
    paragraph[:] = [*paragraph.iterfind("{*}pPr"), *marks]
    shown = ("pStyle", "numPr", "outlineLvl", "pageBreakBefore")
    for properties in paragraph.iterfind("{*}pPr"):
        for each in list(properties.iterchildren(*(f"{{*}}{name}" for name in shown))):
            remove(each)


def _remove_with_empty_wrappers(element: Element) -> None:
    """Remove an element, and a content control or a revision that held nothing else."""
    holder = parent_of(element)
    remove(element)
    if tag_of(holder) in ("r", "ins", "moveTo", "hyperlink"):
        if all(tag_of(each) == "rPr" for each in holder):
            _remove_with_empty_wrappers(holder)
    elif tag_of(holder) in WRAPPERS and not _has_content(holder):
        wrapper = parent_of(holder) if tag_of(holder) == "sdtContent" else holder
        for marker in [each for each in holder if tag_of(each).endswith(("Start", "End"))]:
            wrapper.addprevious(marker)
        _remove_with_empty_wrappers(wrapper)


def _has_content(wrapper: Element) -> bool:
    return next(wrapper.iter(*_BLOCKS, "{*}r"), None) is not None
