"""Keeps apart the authors and the comments that the two sides gave the same numbers.

Only the older kind of comment is numbered. The modern kind has ids that never repeat.
"""

from collections import defaultdict
from collections.abc import Iterator

from functions.documents.editing.identifiers import unused_numbers
from functions.documents.merging.three_way import ThreeWay
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, whole_number
from functions.documents.slides.deck import slides_of


def renumber_comments(three_way: ThreeWay) -> None:
    """Give the authors and comments of the base and the source the numbers of the result."""
    packages = base, source, target = three_way.base, three_way.source, three_way.target
    ids = {_person(each): each.get("id", "") for each in _authors_in(target)}
    unused = unused_numbers([x.get("id", "") for y in packages for x in _authors_in(y)], start=0)
    for package in (base, source):
        for author in _authors_in(package):
            if _person(author) not in ids:
                id = author.get("id", "")
                ids[_person(author)] = str(next(unused)) if id in ids.values() else id
        _renumber_authors(package, ids)
    known = {_number_of(each): each for each in _comments_in(base)}
    present = {_number_of(each): each for each in _comments_in(target)}
    last = _last_indexes(*packages)
    indexes = {}
    for comment in _comments_in(source):
        author_id, _ = number = _number_of(comment)
        is_new = number not in known or known[number].get("dt") != comment.get("dt")
        if is_new and number in present and _content_of(present[number]) != _content_of(comment):
            last[author_id] += 1
            indexes[number] = str(last[author_id])
    for mention in _mentions_in(source) if indexes else ():
        mention.set("idx", indexes.get(_number_of(mention), mention.get("idx", "")))


def update_authors(package: Package) -> None:
    """Store the number of each author's last comment, from which PowerPoint counts on."""
    last = _last_indexes(package)
    for part in package.related(package.main, "commentAuthors"):
        for author in package.xml(part).iterfind("{*}cmAuthor"):
            if last[author.get("id", "")] > whole_number(author.get("lastIdx")):
                package.changed(part)
                author.set("lastIdx", str(last[author.get("id", "")]))


def _renumber_authors(package: Package, ids: dict[tuple[str | None, ...], str]) -> None:
    new_ids = {each.get("id"): ids[_person(each)] for each in _authors_in(package)}
    if all(old == new for old, new in new_ids.items()):
        return
    for part in package.related(package.main, "commentAuthors"):
        for author in package.changed(part).iterfind("{*}cmAuthor"):
            author.set("id", new_ids[author.get("id")])
    for mention in _mentions_in(package):
        mention.set("authorId", new_ids.get(mention.get("authorId"), mention.get("authorId", "")))


def _authors_in(package: Package) -> list[Element]:
    parts = package.related(package.main, "commentAuthors")
    return [each for part in parts for each in package.xml(part).iterfind("{*}cmAuthor")]


def _parts_in(package: Package) -> list[str]:
    return [part for slide in slides_of(package) for part in package.related(slide, "comments")]


def _comments_in(package: Package) -> Iterator[Element]:
    return (x for part in _parts_in(package) for x in package.xml(part).iterfind("{*}cm[@idx]"))


def _mentions_in(package: Package) -> Iterator[Element]:
    """Yield the comments and the replies' references to them, ready to be altered."""
    for part in _parts_in(package):
        yield from package.changed(part).iterfind(".//*[@authorId][@idx]")


def _last_indexes(*packages: Package) -> dict[str, int]:
    last: dict[str, int] = defaultdict(int)
    for author, index in (_number_of(x) for each in packages for x in _comments_in(each)):
        last[author] = max(last[author], whole_number(index))
    return last


def _person(author: Element) -> tuple[str | None, ...]:
    accounts = (each.get("userId") for each in author.iter("{*}presenceInfo"))
    return author.get("name"), *accounts


def _number_of(comment: Element) -> tuple[str, str]:
    return comment.get("authorId", ""), comment.get("idx", "")


def _content_of(comment: Element) -> tuple[str | None, ...]:
    return comment.get("dt"), comment.findtext("{*}text")
