"""Mends a slide after blocks of it were repeated or left out."""

from collections.abc import Iterator

from functions.documents.drawing.repairs import Repairs
from functions.documents.editing.identifiers import Copy
from functions.documents.opc.xml import Element, parent_of, remove, tag_of
from functions.documents.paragraphs.story import Story


class SlideRepairs(Repairs):
    """PowerPoint offers to repair a slide that animates a shape that it does not have."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self._shapes = _shape_ids(story.root)
        self._animations = ParagraphAnimations(story.root)

    def apply(self, copies: list[Copy]) -> Iterator[str]:
        yield from super().apply(copies)
        self._animations.follow()
        root = self.story.root
        gone = self._shapes - _shape_ids(root)
        for target in root.findall(".//{*}timing//*[@spid]"):
            if target.get("spid") in gone and root in target.iterancestors():
                remove_effect(target)


class ParagraphAnimations:
    """The effects that name a shape's paragraphs by position. Make it before those change."""

    def __init__(self, root: Element) -> None:
        self._root = root
        self._targets: dict[Element, tuple[Element, list[Element]]] = {}
        ranges = root.findall(".//{*}timing//{*}spTgt/{*}txEl/{*}pRg")
        shapes = {x.get("id"): parent_of(parent_of(x)) for x in root.iter("{*}cNvPr") if ranges}
        for each in ranges:
            shape = shapes.get(parent_of(parent_of(each)).get("spid"))
            body = None if shape is None else shape.find("{*}txBody")
            first, last = each.get("st", ""), each.get("end", "")
            if body is not None and first.isdecimal() and last.isdecimal():
                self._targets[each] = body, body.findall("{*}p")[int(first) : int(last) + 1]

    def has(self, body: Element) -> bool:
        """Return whether any paragraph of a shape's text has an effect of its own."""
        return any(each is body for each, _ in self._targets.values())

    def follow(self) -> None:
        """Keep each effect with its paragraphs, and remove one whose paragraphs are gone."""
        for target, (body, paragraphs) in self._targets.items():
            if positions := [at for at, x in enumerate(body.iterfind("{*}p")) if x in paragraphs]:
                target.attrib.update({"st": str(positions[0]), "end": str(positions[-1])})
            elif paragraphs and self._root in target.iterancestors():
                remove_effect(target)


def remove_effect(target: Element) -> None:
    """Remove the effect that an element with a `spid` belongs to, and what this leaves empty."""
    _remove_with_empty_holders(_effect_of(target))


def _shape_ids(root: Element) -> set[str | None]:
    return {each.get("id") for each in root.iter("{*}cNvPr")}


def _effect_of(target: Element) -> Element:
    """Return the whole effect that animates a shape, or else the entry that names the shape."""
    for holder in target.iterancestors("{*}par", "{*}seq", "{*}video", "{*}audio"):
        if tag_of(holder) != "par" or holder.find("{*}cTn[@presetClass]") is not None:
            return holder
    return target


def _remove_with_empty_holders(element: Element) -> None:
    holder = parent_of(element)
    remove(element)
    if len(holder) > 0:
        return
    if tag_of(holder) == "childTnLst":
        _remove_with_empty_holders(parent_of(parent_of(holder)))
    elif tag_of(holder) in ("tnLst", "bldLst", "timing"):
        _remove_with_empty_holders(holder)
