"""`add_slide`, which makes a slide from one of the deck's layouts."""

from collections.abc import Iterator, Mapping

from functions.documents.editing.notes import Routine
from functions.documents.files import Edited, File
from functions.documents.opc.media import MediaStore
from functions.documents.opc.package import Package
from functions.documents.opening import Edit
from functions.documents.slides.editing.content import fill_placeholder, require_form
from functions.documents.slides.editing.footers import add_footers
from functions.documents.slides.editing.markup import lines_of, new_page, new_part, write_paragraphs
from functions.documents.slides.editing.notes_pages import ensure_notes
from functions.documents.slides.editing.slide_list import Deck
from functions.documents.slides.layouts import Placeholder, SlideLayout, folded, layouts_of
from ontology.errors import InvalidValue, brief, listing

# For each key of `content`, the kinds of placeholder that it means. A later group counts only on a
# layout that has none of an earlier one.
_MEANINGS: dict[str, list[tuple[str, ...]]] = {
    "body": [("body", "content")],
    "content": [("content",), ("body",)],
    "picture": [("picture",), ("content",)],
    "table": [("table",), ("content",)],
}
_MOST_LISTED = 40


def add_slide(
    file: File,
    layout: str,
    content: Mapping[str, object] | None = None,
    to: int | None = None,
    notes: str | None = None,
) -> Edited:
    """Add a slide on the layout of this name. It becomes slide `to`, or else the last.

    `content` maps a placeholder's name or type ("title", "subtitle", "body", "picture", "table")
    to a text, a list of bullets with nested lists for lower levels, an image, or a table's rows.
    Placeholders that it does not name are left out. `notes` are the speaker notes.
    `outline(file, "layouts")` lists the layouts and their placeholders.
    """
    if not isinstance(notes, str | None):
        raise InvalidValue(f"The speaker notes must be a text, not {brief(notes)}.")
    edit = Edit(file)
    package, deck = edit.package, edit.package.view(Deck)
    number = deck.new_number(to)
    neighbours = deck.nearest_to(number)
    candidates = _layouts_named(package, layout)
    chosen = _nearest_in_use(candidates, neighbours)
    values = _by_placeholder(chosen, content)
    slide = new_part(package, "slide", new_page(package, "sld"))
    package.relate(slide, "slideLayout", chosen.part)
    remarks = list(_remarks(chosen, candidates, values))
    for placeholder in chosen.placeholders:
        if placeholder in values:
            remarks += fill_placeholder(package, slide, placeholder, values[placeholder])
    add_footers(slide, number, chosen, neighbours)
    if notes:
        write_paragraphs(ensure_notes(package, slide), [(0, each) for each in lines_of(notes)])
    deck.insert([slide], number)
    return edit.result(remarks, current=[Deck, MediaStore, layouts_of])


def _layouts_named(package: Package, name: object) -> list[SlideLayout]:
    """Return the layouts that have this name, or else the one at this address."""
    layouts = package.view(layouts_of)
    key = folded(name) if isinstance(name, str) else None
    found = [each for each in layouts if folded(each.name) == key]
    if found := found or [each for each in layouts if str(each.address) == key]:
        return found
    known = listing([str(each) for each in layouts], _MOST_LISTED, "\n") or "none"
    raise InvalidValue(f"{package.label} has no layout {brief(name)}. Name one of these:\n{known}")


def _nearest_in_use(layouts: list[SlideLayout], neighbours: list[str]) -> SlideLayout:
    """Return the layout that has the master of the nearest slide, or else the first."""
    package, by_master = layouts[0].package, {each.master: each for each in reversed(layouts)}
    if len(by_master) == 1:
        return layouts[0]
    used = (each for slide in neighbours for each in package.related(slide, "slideLayout"))
    masters = (each for layout in used for each in package.related(layout, "slideMaster"))
    return next((by_master[each] for each in masters if each in by_master), layouts[0])


def _by_placeholder(layout: SlideLayout, content: object) -> dict[Placeholder, object]:
    """Return the value of each placeholder that the slide will have."""
    if content is None:
        return dict.fromkeys(layout.for_content, "")
    if not isinstance(content, Mapping):
        raise InvalidValue(
            'The content must be a dict such as {"title": "Risks", "body": ["Frost", "Fire"]}, '
            f"not {brief(content)}."
        )
    keys: dict[Placeholder, str] = {}
    for key, value in content.items():
        if value is None:
            continue
        if (earlier := keys.setdefault(found := _placeholder_for(layout, key), key)) != key:
            raise InvalidValue(
                f"{earlier!r} and {key!r} both mean the placeholder {found.name!r}. Choose a "
                f"layout with a placeholder for each. This one has: {layout.described()}."
            )
        # The key "picture" asks for one, even where it means a placeholder for any content.
        word = folded(str(key))
        require_form(key, value, word if word in ("picture", "table") else found.kind)
    return {each: content[key] for each, key in keys.items()}


def _placeholder_for(layout: SlideLayout, key: object) -> Placeholder:
    match _placeholders_meant(layout, folded(str(key))):
        case [only]:
            return only
        case []:
            raise InvalidValue(
                f"The layout {layout.name!r} has no placeholder {brief(key)}. It has: "
                f'{layout.described()}. outline(file, "layouts") lists the other layouts.'
            )
        case several:
            described = ", ".join(each.described(with_place=True) for each in several)
            raise InvalidValue(
                f"On the layout {layout.name!r}, {key!r} could mean any of these: {described}. "
                f"Use a placeholder's name as the key, such as {several[0].name!r}."
            )


def _placeholders_meant(layout: SlideLayout, key: str) -> list[Placeholder]:
    if named := [each for each in layout.placeholders if folded(each.name) == key]:
        return named
    for kinds in _MEANINGS.get(key, [(key,)]):
        if found := [each for each in layout.placeholders if folded(each.kind) in kinds]:
            return found
    return []


def _remarks(
    layout: SlideLayout, candidates: list[SlideLayout], values: Mapping[Placeholder, object]
) -> Iterator[str]:
    if others := [str(each.address) for each in candidates if each is not layout]:
        yield Routine(
            f"Several layouts are named {layout.name!r}, and the slide is on {layout.address}. "
            f"For another, pass its address as the layout: {listing(others)}."
        )
    if unfilled := [repr(each.name) for each in layout.for_content if each not in values]:
        yield Routine(
            f"Placeholders of {layout.name!r} that got no content were left out: "
            f'{listing(unfilled)}. The value "" keeps one, empty.'
        )
