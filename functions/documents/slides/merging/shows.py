"""Keeps apart the custom shows that the two sides added under one id."""

from functions.documents.editing.identifiers import unused_numbers
from functions.documents.merging.three_way import ThreeWay
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element
from functions.documents.slides.deck import slides_of

_START_A_SHOW = "ppaction://customshow?id="


def renumber_custom_shows(three_way: ThreeWay) -> None:
    """Give a show that the source added another id, if the target gave its own to another show."""
    source = three_way.source
    old, new, present = map(_shows_by_id, (three_way.base, source, three_way.target))
    unused = unused_numbers([*old, *new, *present], start=0)
    ids = {
        id: str(next(unused))
        for id, show in new.items()
        if id not in old and id in present and present[id].get("name") != show.get("name")
    }
    if not ids:
        return
    for part in (source.main, *source.related(source.main, "presProps"), *slides_of(source)):
        root = source.changed(part)
        for show in root.iter("{*}custShow"):
            show.set("id", ids.get(id := show.get("id", ""), id))
        for link in root.iterfind(".//*[@action]"):
            id, separator, rest = link.get("action", "").removeprefix(_START_A_SHOW).partition("&")
            if id in ids:
                link.set("action", f"{_START_A_SHOW}{ids[id]}{separator}{rest}")


def _shows_by_id(package: Package) -> dict[str, Element]:
    return {each.get("id", ""): each for each in package.xml(package.main).iter("{*}custShow")}
