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

    def apply(self, copies: list[Copy]) -> Iterator[str]:
        yield from super().apply(copies)
        root = self.story.root
        gone = self._shapes - _shape_ids(root)
        for target in root.findall(".//{*}timing//*[@spid]"):
            if target.get("spid") in gone and root in target.iterancestors():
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
