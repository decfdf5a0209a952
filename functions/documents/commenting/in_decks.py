"""Reads a deck's comments, both the older kind and the modern kind with replies inside."""

from collections.abc import Iterator
from dataclasses import replace

from functions.documents.commenting.comment import Comment, StoredComment, moment_in, text_in
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, parent_of, tag_of
from functions.documents.paragraphs.story import Story
from functions.documents.stories import stories_of


def comments_in_deck(package: Package) -> Iterator[StoredComment]:
    """Yield the comments and the replies, slide by slide."""
    listed = package.related(package.main, "commentAuthors", "authors")
    authors = {x.get("id"): x.get("name", "") for part in listed for x in package.xml(part)}
    stories = {each.part: each for each in package.view(stories_of)}
    for slide in stories.values():
        for story in (stories[part] for part in package.related(slide.part, "comments")):
            for element in story.root.iter("{*}cm", "{*}reply"):
                text = next(element.iterchildren("{*}text", "{*}txBody"), element)
                comment = Comment(
                    _id_of(element),
                    authors.get(element.get("authorId"), ""),
                    moment_in(element.get("dt") or element.get("created")),
                    str(slide.address),
                    "" if text is element else text_in(text),
                    str(story.address_of(next(text.iterchildren("{*}p"), text))),
                    is_resolved=element.get("status") in ("resolved", "closed"),
                )
                yield StoredComment(_anchored(comment, element, slide), element, _answered(element))


def _id_of(comment: Element) -> str:
    return comment.get("id") or f"{comment.get('authorId')}-{comment.get('idx')}"


def _answered(comment: Element) -> str | None:
    if tag_of(comment) == "reply":
        return _id_of(parent_of(parent_of(comment)))
    link = comment.find("{*}extLst//{*}parentCm")
    return None if link is None else _id_of(link)


def _anchored(comment: Comment, element: Element, slide: Story) -> Comment:
    """Return a comment with the shape and the words that it is attached to, if it is."""
    names = ("spMk", "picMk", "graphicFrameMk", "grpSpMk", "cxnSpMk")
    ids = [x.get("id") for x in element.iter([f"{{*}}{name}" for name in names])]
    shapes = (each for each in slide.root.iter("{*}cNvPr") if each.get("id") in ids[-1:])
    if (properties := next(shapes, None)) is None:
        return comment
    words, stretch = "", element.find("*/{*}txMk")
    body = parent_of(parent_of(properties)).find("{*}txBody")
    if stretch is not None and body is not None:
        start, length = stretch.get("cp", ""), stretch.get("len", "")
        if start.isdecimal() and length.isdecimal():
            words = text_in(body)[int(start) :][: int(length)]
    return replace(comment, address=str(slide.address_of(properties)), on=words)
