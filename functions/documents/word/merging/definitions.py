"""Gives the base and the source the target's ids for styles and lists, and finds those in use."""

from collections.abc import Hashable, Iterator
from itertools import count

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, word_attribute
from functions.documents.word.definitions import STYLE_USES, style_name
from functions.documents.word.merging.annotations import Versions, characters_in
from functions.documents.word.merging.id_spaces import (
    Entry,
    Ids,
    IdSpace,
    elements_in,
    hexadecimals,
    story_parts,
    translate,
)
from functions.documents.word.redlining.formats import format_of

_STYLE_USES = (
    *(each.removeprefix("{*}") for each in STYLE_USES),
    *("styleLink", "numStyleLink", "defaultTableStyle", "clickAndTypeStyle"),
)


def share_definition_ids(versions: Versions) -> None:
    """Alter the base and the source so that their styles and lists have the target's ids."""
    styles = IdSpace([], lambda: (f"Style{each}" for each in count(1)))
    for package, ids in zip(versions, styles.share(*map(_styles, versions)), strict=False):
        rename_styles(package, ids)
    for package, ids in zip(versions, IdSpace(["0"]).share(*map(_lists, versions)), strict=False):
        translate(package, _users(package), ["numId"], "val", ids)
        translate(package, _parts(package, "numbering"), ["num"], "numId", ids)
    for package, ids in zip(versions, IdSpace([]).share(*map(_schemes, versions)), strict=False):
        translate(package, _parts(package, "numbering"), ["abstractNumId"], "val", ids)
        translate(package, _parts(package, "numbering"), ["abstractNum"], "abstractNumId", ids)
    _keep_new_lists_apart(versions)


def rename_styles(package: Package, ids: Ids) -> None:
    """Give a document's styles new ids, wherever it has them."""
    translate(package, _users(package), _STYLE_USES, "val", ids)
    translate(package, _parts(package, "styles"), ["style"], "styleId", ids)


def definitions_in_use(package: Package) -> set[tuple[str, str | None]]:
    """Return the name and the id of each style and list that the document's text uses."""
    parts = story_parts(package)
    styles = {("w:style", word_attribute(x)) for x in elements_in(package, parts, _STYLE_USES)}
    return styles | {("w:num", word_attribute(x)) for x in elements_in(package, parts, ["numId"])}


def _parts(package: Package, *types: str) -> list[str]:
    return package.related(package.main, *types)


def _users(package: Package) -> list[str]:
    return [*story_parts(package), *_parts(package, "styles", "numbering", "settings")]


def _styles(package: Package) -> list[Entry]:
    styles = elements_in(package, _parts(package, "styles"), ["style"])
    found = ((word_attribute(each, "styleId") or "", style_name(each)) for each in styles)
    return [Entry(id, (name, id)) for id, name in found]


def _numbering(package: Package, tag: str, attribute: str) -> dict[str, Element]:
    found = elements_in(package, _parts(package, "numbering"), [tag])
    return {word_attribute(each, attribute) or "": each for each in found}


def _lists(package: Package) -> list[Entry]:
    """Return the lists. One is known by its first item, since several may look the same."""
    schemes = _numbering(package, "abstractNum", "abstractNumId")
    first_items = dict(_items(package))
    entries = []
    for id, each in _numbering(package, "num", "numId").items():
        scheme = schemes.get(word_attribute(each.find("{*}abstractNumId")) or "")
        overrides = tuple(map(format_of, each.iterfind("{*}lvlOverride")))
        look, item = (_identity(scheme), overrides), first_items.get(id)
        entries.append(Entry(id, ((look, item or id), (look, id), look, item, id)))
    return entries


def _items(package: Package) -> Iterator[tuple[str | None, str | None]]:
    """Yield each use of a list, last first, with the text of its paragraph or its style's id."""
    for use in reversed(list(elements_in(package, _users(package), ["numId"]))):
        style = word_attribute(ancestor_of(use, "style"), "styleId")
        yield word_attribute(use), style or characters_in(ancestor_of(use, "p")) or None


def _schemes(package: Package) -> list[Entry]:
    """Return the `abstractNum`s, each of which is known by the first list that has it."""
    lists = reversed(_numbering(package, "num", "numId").items())
    users = {word_attribute(each.find("{*}abstractNumId")): id for id, each in lists}
    return [
        Entry(id, ((_identity(each), users.get(id)), _identity(each), users.get(id), id))
        for id, each in _numbering(package, "abstractNum", "abstractNumId").items()
    ]


def _identity(scheme: Element | None) -> Hashable:
    if scheme is None:
        return None
    levels = scheme.iterfind("{*}lvl")
    return word_attribute(scheme.find("{*}nsid")) or tuple(map(format_of, levels))


def _keep_new_lists_apart(versions: Versions) -> None:
    """Give a new list another `nsid` if the target has it too. Word would make the two one list."""
    base, source, target = (_numbering(x, "abstractNum", "abstractNumId") for x in versions)
    taken = {word_attribute(each.find("{*}nsid")) or "" for each in target.values()}
    known = {word_attribute(each.find("{*}nsid")) for each in base.values()}
    space, earlier = IdSpace(taken, hexadecimals), base | target
    new = (each.find("{*}nsid") for id, each in source.items() if id not in earlier)
    ids = {x: space.take(x) for each in new if (x := word_attribute(each)) and x not in known}
    translate(versions[1], _parts(versions[1], "numbering"), ["nsid"], "val", ids)
