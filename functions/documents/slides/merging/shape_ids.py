"""Gives the shapes of the base and the source the ids that they have, or get, in the target."""

from collections.abc import Iterator, Mapping

from functions.documents.editing.identifiers import unused_numbers
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, tag_of
from functions.documents.slides.merging.matching import properties_of
from functions.documents.slides.merging.shapes import Shape

# The ends of a connector, and the anchors of a comment.
_NAME_A_SHAPE = ("stCxn", "endCxn", "spMk", "picMk", "graphicFrameMk", "grpSpMk", "cxnSpMk")


def renumber_shapes(
    shapes: list[Shape], base: tuple[Package, str], source: tuple[Package, str], target: Element
) -> None:
    """Change the ids in a part of the base and of the source, and all that refers to them."""
    taken = {each.get(name, "") for each, name in (*_ids_in(target), *references_in(target))}
    roots = [package.xml(part) for package, part in (base, source)]
    own = [each.get(name, "") for root in roots for each, name in _ids_in(root)]
    unused = unused_numbers([*taken, *own], start=2)
    new_ids: dict[Element | None, str] = {}
    for shape in shapes:
        first = next(x for x in (shape.target, shape.source, shape.base) if x is not None)
        id = properties_of(first).get("id", "")
        if shape.target is None and id in taken:
            id = str(next(unused))
        taken.add(id)
        new_ids |= dict.fromkeys((shape.base, shape.source), id)
    for (package, part), root in zip((base, source), roots, strict=True):
        _apply(package, part, {x: new_ids[x] for x in root.iter("{*}*") if x in new_ids})


def references_in(root: Element) -> Iterator[tuple[Element, str]]:
    """Yield each element that refers to a shape, with the attribute that has the shape's id."""
    yield from ((each, "id") for each in root.iter([f"{{*}}{name}" for name in _NAME_A_SHAPE]))
    yield from ((each, "spid") for each in root.iterfind(".//*[@spid]"))


def shape_ids_in(root: Element) -> set[str]:
    """Return the id of every shape on a slide."""
    return {each.get(name, "") for each, name in _ids_in(root)}


def _ids_in(root: Element) -> Iterator[tuple[Element, str]]:
    return ((each, "id") for each in root.iter("{*}cNvPr"))


def _apply(package: Package, part: str, new_ids: Mapping[Element, str]) -> None:
    by_old_id: dict[str | None, str] = {}
    for shape, id in new_ids.items():
        old = properties_of(shape).get("id")
        by_old_id.setdefault(old, id)
        is_stored_twice = tag_of(shape) == "AlternateContent"
        for each in shape.iter("{*}cNvPr") if is_stored_twice else [properties_of(shape)]:
            if each.get("id") == old != id:
                package.changed(part)
                each.set("id", id)
    for holder in (part, *package.related(part, "comments")):
        for element, name in references_in(package.xml(holder)):
            if by_old_id.get(old := element.get(name), old) != old:
                package.changed(holder)
                element.set(name, by_old_id[old])
