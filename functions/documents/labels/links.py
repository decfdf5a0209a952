"""Finds the addresses that links lead to, in relationships and in Word's HYPERLINK fields."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from urllib.parse import quote

from functions.documents.addresses import Address, Only
from functions.documents.editing.copying import Listing
from functions.documents.labels.label import Label, string_of
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, qualified, tag_of
from functions.documents.paragraphs.paragraph import is_deleted, text_of
from functions.documents.paragraphs.story import Story
from functions.documents.word.editing.editor import fields_by_story
from functions.documents.word.fields.editing import set_instruction
from functions.documents.word.fields.field import Field
from functions.documents.workbook.areas import address_of
from functions.documents.workbook.book import Book
from ontology.errors import InvalidValue

_LINK = Only("link")
_USERS = ("{*}hyperlink", "{*}hlinkClick", "{*}hlinkHover", "{*}hlinkMouseOver")
_TARGET_IN_CODE = re.compile(r'\s*HYPERLINK\s+(?:"([^"]+)"|([^\s"\\]\S*))', re.IGNORECASE)
_SCHEME = re.compile(r"^[a-z]+:(//)?(www\.)?|/$")


def as_target(address: str) -> str:
    """Return an address as a relationship stores it."""
    return quote(address.strip(), safe="%/:?#[]@!$&'()*+,;=\\")


def links_in(story: Story) -> Iterator[Label]:
    """Yield a label for each link of a story that leads outside the file."""
    related = _RelatedLinks(story.package, story.part, story.root)
    by_place: dict[object, list[Element]] = defaultdict(list)
    for element, target in related.targets.items():
        if not is_deleted(element):  # A link on a slide has an element in each of its runs.
            by_place[_holder_of(element), target].append(element)
    originals = [each for each in by_place.values() if not story.is_copy(each[0])]
    for elements in originals:
        target = related.targets[elements[0]]
        store = partial(related.retarget, [*elements, *related.copies_of(elements[0])])
        yield _label(story, elements[0], target, store, related.finish)
    if story.package.kind == "document":
        yield from _links_in_fields(story)


def links_on(book: Book, sheet: str) -> Iterator[Label]:
    """Yield a label for each link of a sheet's cells that leads outside the file."""
    grid = book.grid(sheet)

    def save() -> None:
        grid.edit_frame()
        grid.save()

    related = _RelatedLinks(book.package, grid.part, grid.frame, save)
    for element, target in related.targets.items():
        place = (sheet, *grid.area(element.get("ref")).top_left)
        cell = book.cell_at(place)
        yield Label(
            partial(address_of(*place).inner, _LINK),
            string_of(target),
            partial(related.retarget, [element]),
            related.finish,
            is_link=True,
            is_spelled_out=cell is not None and _spells_out(cell.text, target),
        )


class _RelatedLinks:
    """The links of one part that have their address in a relationship, which others may share."""

    def __init__(
        self, package: Package, part: str, root: Element, save: Callable[[], None] | None = None
    ) -> None:
        self._package, self._part, self._root = package, part, root
        self._save = save or partial(package.changed, part)
        self._id = package.relationship_attribute("id")
        self._new: dict[Element, str] = {}
        by_id = {
            each.id: each.target
            for each in package.relationships(part)
            if each.is_external and each.type == "hyperlink" and not each.target.startswith("#")
        }
        users = root.iter(_USERS) if by_id else ()
        self.targets = {
            each: "#".join([by_id[id], *filter(None, [each.get(_fragment_of(each))])])
            for each in users
            if (id := each.get(self._id, "")) in by_id
        }

    def copies_of(self, element: Element) -> Iterator[Element]:
        """Yield the links to the same address in the form of a shape for older programs."""
        if (choice := ancestor_of(element, "Choice")) is not None:
            for fallback in choice.itersiblings("{*}Fallback"):
                links = fallback.iter(_USERS)
                yield from (x for x in links if self.targets.get(x) == self.targets[element])

    def retarget(self, elements: list[Element], string: Element) -> None:
        self._new |= dict.fromkeys(elements, _checked(string))

    def finish(self) -> Iterable[str]:
        new, self._new = self._new, {}
        listing, ids = Listing(self._package, self._part), dict[str, str]()
        old_ids = {each.get(self._id, "") for each in new}
        for element, target in new.items():
            if target not in ids:
                ids[target] = listing.add_like(element.get(self._id, ""), target)
            element.set(self._id, ids[target])
            element.attrib.pop(_fragment_of(element), "")
        self._save()
        in_use = {each.get(self._id) for each in self._root.iter("{*}*")}
        self._package.unrelate(self._part, {each for each in old_ids if each not in in_use})
        return []


def _links_in_fields(story: Story) -> Iterator[Label]:
    fields = story.package.view(fields_by_story)[story.part].all
    matches = {each: _TARGET_IN_CODE.match(each.instruction) for each in fields}
    links = [(each, found[1] or found[2]) for each, found in matches.items() if found]
    copies: dict[object, list[Field]] = defaultdict(list)
    for field, target in links:
        if story.is_copy(field.start):
            copies[ancestor_of(field.start, "AlternateContent"), target].append(field)
    for field, target in links:
        if not story.is_copy(field.start) and not is_deleted(field.start):
            same = [field, *copies[ancestor_of(field.start, "AlternateContent"), target]]
            store = partial(_store_in_fields, story, same)
            yield _label(story, field.start, target.replace("\\\\", "\\"), store)


def _store_in_fields(story: Story, fields: list[Field], string: Element) -> None:
    story.package.changed(story.part)
    target = _checked(string).replace("\\", "\\\\")
    for field in fields:
        code = _TARGET_IN_CODE.sub(lambda _: f' HYPERLINK "{target}"', field.instruction, count=1)
        set_instruction(field, code)


def _label(
    story: Story,
    element: Element,
    target: str,
    store: Callable[[Element], None],
    finish: Callable[[], Iterable[str]] | None = None,
) -> Label:
    def locate() -> Address:
        return story.address_of(element).inner(_LINK)

    paragraph = ancestor_of(element, "p")
    is_spelled_out = paragraph is not None and _spells_out(text_of(paragraph), target)
    return Label(locate, string_of(target), store, finish, True, is_spelled_out)


def _holder_of(element: Element) -> Element:
    """Return what has a link that may be in several elements: a paragraph, or a picture's frame."""
    if tag_of(element) == "hyperlink":
        return element
    holder = ancestor_of(element, "p", "inline", "anchor")
    return element if holder is None else holder


def _fragment_of(link: Element) -> str:
    """Return the attribute in which Word or Excel keeps what follows the "#" of an address."""
    return "location" if "ref" in link.attrib else qualified(link, "anchor")


def _spells_out(text: str, target: str) -> bool:
    return _SCHEME.sub("", target) in text


def _checked(string: Element) -> str:
    if not (target := as_target(text_of(string))):
        raise InvalidValue("A link's address cannot be empty. To remove a link, remove its words.")
    return target
