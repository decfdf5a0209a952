"""`set_text`, which gives the paragraphs, cells and labels at some addresses new text."""

import re
from collections.abc import Mapping
from copy import deepcopy

from functions.documents.editing.arguments import checked_address
from functions.documents.editing.notes import Routine
from functions.documents.files import Edited, File
from functions.documents.labels.catalogue import Labels
from functions.documents.labels.label import Label
from functions.documents.labels.properties import properties_of
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element
from functions.documents.opening import Edit
from functions.documents.paragraphs.editor import listed_places
from functions.documents.places import Place, Places
from functions.documents.rewriting.blocks import BlockWriter
from functions.documents.rewriting.new_texts import NewText, checked, paragraphs_in
from functions.documents.rewriting.rewriter import Rewriter
from functions.documents.rewriting.targets import Target, paragraphs_of_place, target_at
from functions.documents.slides.deck import slides_of
from functions.documents.slides.editing.notes_pages import ensure_notes
from functions.documents.stories import stories_of
from functions.documents.word.editing.editor import editor_for
from functions.documents.workbook import areas
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.editor import KEPT_CURRENT
from functions.documents.workbook.editing.replacing import set_texts_of_cells
from ontology.errors import InvalidValue, brief, counted

_NOTES = re.compile(r"slide (\d{1,9}), notes", re.IGNORECASE)


def set_text(
    file: File, texts: Mapping[str, NewText], marked: bool = False, track: bool = False
) -> Edited:
    r"""Give each address a new text, as in `{"paragraph 3": "Rent is due."}`.

    Only the words that differ change, so formats, links and footnotes stay. "\n" is a line break,
    and a list gives paragraphs. With `marked`, each `<1>…</1>` of `passages` gets its format back.
    """
    _check(texts)
    edit = Edit(file, track)
    package = edit.package
    targets = _speaker_notes(package, texts)
    labels, cells = dict[Label, str](), dict[areas.Place, str]()
    for address, new in texts.items():
        if address in targets:
            continue
        if label := package.view(Labels).at(address.strip()):
            labels[label] = "\n".join(paragraphs_in(new, address))
        elif cell := _cell_at(package, address):
            cells[cell] = "\n".join(paragraphs_in(new, address))
        else:
            targets[address] = target_at(address, _places_at(package, address))
    rewriter = Rewriter(editor_for(package), marked)
    writer = BlockWriter(rewriter)
    notes = _write_paragraphs([(x, texts[at]) for at, x in targets.items()], writer, marked)
    notes += _write_labels(package, labels, rewriter)
    notes += set_texts_of_cells(package, cells, rewriter) if cells else []
    return edit.result([*writer.finish(), *notes], current=KEPT_CURRENT)


def _check(texts: object) -> None:
    if not isinstance(texts, Mapping):
        raise InvalidValue(f'set_text takes {{"paragraph 3": "new text"}}, not {brief(texts)}.')
    for address, new in texts.items():
        paragraphs_in(new, checked_address(address))


def _speaker_notes(package: Package, texts: Mapping[str, NewText]) -> dict[str, Target]:
    """Return the target for each address such as "slide 2, notes". Missing notes are made."""
    slides = slides_of(package) if package.kind == "deck" else []
    shapes = {
        address: ensure_notes(package, slides[int(found[1]) - 1])
        for address in texts
        if (found := _NOTES.fullmatch(address.strip())) and 0 < int(found[1]) <= len(slides)
    }
    if not shapes:
        return {}
    package.forget_views()
    stories = {each.root: each for each in package.view(stories_of)}
    places = {at: Place(stories[x.getroottree().getroot()], x) for at, x in shapes.items()}
    return {at: Target(at, paragraphs_of_place(x), is_whole=True) for at, x in places.items()}


def _cell_at(package: Package, address: str) -> areas.Place | None:
    sheet, _, name = address.strip().rpartition("!")
    if package.kind != "workbook" or not sheet or not (area := areas.area_named(name)):
        return None
    if area.size > 1:
        raise InvalidValue(f"{address} is a range, and set_text takes one cell. Use set_cells.")
    return package.view(Book).sheet_named(areas.unquoted(sheet)), *area.top_left


def _places_at(package: Package, address: str) -> list[Place]:
    try:
        return package.view(Places).at(address)
    except InvalidValue as error:
        owner = address.rpartition(", ")[0].casefold()
        known = [*package.view(Labels).addresses.values()]
        known += (str(each.locate()) for each in properties_of(package))
        labels = [x for x in known if owner and x.casefold().rpartition(", ")[0] == owner]
        hints = [f"There is text at: {listed_places(labels)}."] if labels else []
        if package.kind == "workbook":
            hints.append('A cell is written as in "Sheet1!A1", and a chart follows its cells.')
        raise InvalidValue(" ".join([error.message, *hints])) from None


def _write_paragraphs(
    given: list[tuple[Target, NewText]], writer: BlockWriter, marked: bool
) -> list[str]:
    named = {x.element for target, _ in given if not target.is_whole for x in target.paragraphs}
    addresses: dict[Element, str] = {}
    work = [(target.address, *target.resolved(new, named, marked)) for target, new in given]
    for address, paragraphs, _ in work:
        for each in paragraphs:
            if (other := addresses.setdefault(each.element, address)) != address:
                raise InvalidValue(f'"{other}" and "{address}" both give text to {each.address}.')
    for _, paragraphs, texts in work:
        writer.write(paragraphs, texts)
    resized = [
        f"{address} ({counted(len(paragraphs), 'paragraph')} became {len(texts)})"
        for address, paragraphs, texts in work
        if len(texts) != len(paragraphs)
    ]
    return [Routine(f"Set the paragraphs of {listed_places(resized)}.")] if resized else []


def _write_labels(package: Package, texts: dict[Label, str], rewriter: Rewriter) -> list[str]:
    labels = package.view(Labels)
    for label, text in texts.items():
        if text != rewriter.read(label.string):
            string = deepcopy(label.string)
            rewriter.write_string(
                string, checked(text), labels.addresses.get(label) or str(label.locate())
            )
            labels.store(label, string)
    return labels.finish()
