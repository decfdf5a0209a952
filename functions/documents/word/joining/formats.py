"""Gives content from another document its styles and its own lists in the destination."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import count

from functions.documents.editing.identifiers import unused_numbers
from functions.documents.opc.package import Package
from functions.documents.opc.xml import (
    Element,
    ensure_in_order,
    qualified,
    remove,
    tag_of,
    whole_number,
    word_attribute,
)
from functions.documents.word.definitions import (
    STYLE_USES,
    add_list,
    add_list_definition,
    style_name,
)
from functions.documents.word.joining.defaults import keep_heading_level
from functions.documents.word.parts import ensure_part
from functions.documents.word.reading.numbering import Numbering
from functions.documents.word.reading.styles import Styles, child_value
from functions.documents.word.redlining.formats import format_of

_FIRST_PROPERTIES = (
    *("pStyle", "keepNext", "keepLines", "pageBreakBefore", "framePr", "widowControl", "numPr"),
)
_LOOKS = ("{*}pPr", "{*}rPr", "{*}tblPr", "{*}tcPr", "{*}tblStylePr")


class Formats:
    """Copies the lists that content uses, and those of its styles that the destination lacks.

    With `keeps_look`, a style that the destination defines otherwise is copied under a new name.
    """

    def __init__(self, source: Package, package: Package, *, keeps_look: bool) -> None:
        self._keeps_look = keeps_look
        self._theirs, self._ours = Styles(source), Styles(package)
        self._source, self._package = source, package
        self._numbering = source.view(Numbering)
        self._styles = {_id_of(x): x for x in _entries(source, "styles", "style")}
        self._namesakes = {style_name(x): x for x in _entries(package, "styles", "style")}
        self._style_ids: dict[str, str] = {}
        self._list_ids: dict[str, str] = {}
        self._definitions: dict[Element, Element] = {}
        self.differing: dict[str, None] = {}
        """The names of the styles in use that the destination defines in another way."""
        self.has_lost_bullets = False

    def bring(self, roots: list[Element]) -> None:
        """Make this content of the source use the destination's ids for styles and lists."""
        paragraphs = [each for root in roots for each in root.iter("{*}p")]
        unnumbered = [each for each in paragraphs if not self._pin_list(each)]
        for root in roots:
            self._translate(root)
        self._bring_default_style([x for x in paragraphs if x.find("{*}pPr/{*}pStyle") is None])
        self._package.forget_views()
        numbering = self._package.view(Numbering)
        for paragraph in unnumbered:
            if numbering.level_of(paragraph) is not None:
                _set_list(paragraph, numId=0)

    def _bring_default_style(self, paragraphs: list[Element]) -> None:
        """Name the source's default style in these paragraphs, if it has become another style."""
        for default in self._theirs.chain("paragraph", None)[:1] if paragraphs else ():
            id = self._style_id(_id_of(default))
            if self._keeps_look and [id] != [*map(_id_of, self._ours.chain("paragraph", None)[:1])]:
                for each in paragraphs:
                    paragraph_setting(each, "pStyle").set(qualified(each, "val"), id)

    def _pin_list(self, paragraph: Element) -> bool:
        """Name a paragraph's list in it, since its style may lead to another in the destination."""
        if (level := self._numbering.level_of(paragraph)) is not None:
            _set_list(paragraph, ilvl=level, numId=self._numbering.list_id_of(paragraph))
        return level is not None

    def _translate(self, root: Element) -> None:
        for use in list(root.iter(*STYLE_USES, "{*}numId")):
            id = word_attribute(use) or ""
            if tag_of(use) == "numId":
                use.set(qualified(use, "val"), self._list_id(id))
            elif id in self._styles:
                use.set(qualified(use, "val"), self._style_id(id))
            else:
                remove(use)

    def _style_id(self, id: str) -> str:
        if id not in self._style_ids:
            style = self._styles[id]
            if (namesake := self._namesakes.get(style_name(style))) is None:
                self._add_style(id, deepcopy(style))
            elif self._keeps_look:
                self._match_or_rename(id, deepcopy(style))
            else:
                self._style_ids[id] = _id_of(namesake)
                if _looks(style) != _looks(namesake):
                    self.differing[child_value(style, "name") or id] = None
        return self._style_ids[id]

    def _match_or_rename(self, id: str, style: Element) -> None:
        """Use the namesake, or an earlier copy, that looks the same. Otherwise add a copy."""
        name, looks = child_value(style, "name") or id, _inherited_looks(self._theirs, style)
        numbers = count(2)
        while (namesake := self._namesakes.get(style_name(style))) is not None:
            if _inherited_looks(self._ours, namesake) == looks:
                self._style_ids[id] = _id_of(namesake)
                return
            keep_heading_level(style)
            label = ensure_in_order(style, "name", ["name"])
            label.set(qualified(style, "val"), f"{name} ({next(numbers)})")
        for each in list(style.iterchildren("{*}aliases", "{*}link")):
            remove(each)
        style.set(qualified(style, "customStyle"), "1")
        self._add_style(id, style)

    def _add_style(self, id: str, style: Element) -> None:
        root = ensure_part(self._source, self._package, "styles")
        taken = {_id_of(each).casefold() for each in root}
        ids = (f"{id}{number or ''}" for number in count())
        self._style_ids[id] = next(each for each in ids if each.casefold() not in taken)
        style.set(qualified(style, "styleId"), self._style_ids[id])
        style.attrib.pop(qualified(style, "default"), "")
        for link in style.findall("{*}link"):  # A style of the destination would not link back.
            partner = self._styles.get(word_attribute(link) or "")
            if partner is not None and style_name(partner) in self._namesakes:
                remove(link)
        root.append(style)
        self._translate(style)

    def _list_id(self, id: str) -> str:
        if id not in self._list_ids:
            if (found := self._numbering.elements_of(whole_number(id))) is None:
                return "0"
            instance, definition = found
            self.has_lost_bullets |= any(x.find(".//{*}lvlPicBulletId") is not None for x in found)
            root = ensure_part(self._source, self._package, "numbering")
            if is_new := definition not in self._definitions:
                self._definitions[definition] = _independent(add_list_definition(root, definition))
            taken = (word_attribute(each, "numId") or "" for each in root.iterfind("{*}num"))
            self._list_ids[id] = new_id = str(next(unused_numbers(taken)))
            self._relink(add_list(root, instance, self._definitions[definition], new_id))
            if is_new:
                self._relink(self._definitions[definition])
        return self._list_ids[id]

    def _relink(self, numbering: Element) -> None:
        """Leave a list's levels tied only to styles that come with it."""
        for link in list(numbering.iter("{*}pStyle")):
            style = self._styles.get(word_attribute(link) or "")
            if style is None or style_name(style) in self._namesakes:
                remove(link)
        self._translate(numbering)


def paragraph_setting(paragraph: Element, name: str) -> Element:
    """Return one of the first settings in a paragraph's properties, made if need be."""
    return ensure_in_order(ensure_in_order(paragraph, "pPr", ["pPr"]), name, _FIRST_PROPERTIES)


def _set_list(paragraph: Element, **values: int) -> None:
    for name, value in values.items():
        setting = ensure_in_order(paragraph_setting(paragraph, "numPr"), name, ["ilvl", "numId"])
        setting.set(qualified(setting, "val"), str(value))


def _independent(definition: Element) -> Element:
    """Take from a list's definition the names by which Word would join it to an equal one."""
    for each in list(definition.iterchildren("{*}name", "{*}styleLink", "{*}numStyleLink")):
        remove(each)
    taken = (child_value(each, "nsid") or "" for each in definition.itersiblings(preceding=True))
    nsid = ensure_in_order(definition, "nsid", ["nsid"])
    nsid.set(qualified(nsid, "val"), f"{next(unused_numbers(taken, base=16)):08X}")
    return definition


def _entries(package: Package, type: str, name: str) -> Iterator[Element]:
    for part in package.related(package.main, type):
        yield from package.xml(part).iterfind(f"{{*}}{name}")


def _id_of(style: Element) -> str:
    return word_attribute(style, "styleId") or ""


def _inherited_looks(styles: Styles, style: Element) -> list[object]:
    chain = styles.chain(word_attribute(style, "type") or "paragraph", _id_of(style))
    return [looks for each in chain if (looks := _looks(each))]


def _looks(style: Element) -> list[object]:
    """Return what a style sets, apart from its list and its language."""
    style = deepcopy(style)
    for each in list(style.iter("{*}numPr", "{*}lang")):
        remove(each)
    return [format_of(each) for each in style.iterchildren(*_LOOKS) if len(each)]
