"""Writes edits as Word's tracked changes."""

from collections.abc import Iterator
from copy import deepcopy
from datetime import UTC, datetime

from lxml import etree

from functions.documents.editing.identifiers import attribute_values, unused_numbers
from functions.documents.opc.package import Package
from functions.documents.opc.xml import (
    Element,
    namespace_of,
    parent_of,
    qualified,
    remove,
    tag_of,
)
from functions.documents.paragraphs.markup import markup_of
from functions.documents.paragraphs.runs import Span, is_properties, receiver_of, split_before
from functions.documents.stories import stories_of


def annotation_ids(package: Package) -> Iterator[int]:
    """Return the `w:id`s that no revision, bookmark or comment has. This is a `Package.view`."""
    name = qualified(package.xml(package.main), "id")
    stories = package.view(stories_of)
    return unused_numbers(x for story in stories for x in attribute_values(story.root, name))


class Reviser:
    """Marks runs as deleted and inserted, in one author's name."""

    def __init__(self, package: Package, author: str) -> None:
        self._namespace = namespace_of(package.xml(package.main))
        self._ids = package.view(annotation_ids)
        self._author = author
        self._date = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"

    def can_revise(self, spans: list[Span]) -> bool:
        """Return whether spans are in Word's own runs, and not in a chart or an equation."""
        return all(parent_of(span.node).tag == self._name("r") for span in spans)

    def revise(self, spans: list[Span], new: str) -> Element:
        """Mark spans as deleted, and insert new text after them.

        Return the first new text node or, if there is no new text, the last deleted node.
        """
        insertion = self._insertion_like(parent_of(receiver_of(spans).node)) if new else None
        nodes = [self._isolated(span) for span in spans]
        for node in nodes:
            deletion = self.delete(parent_of(node))
        if insertion is None:
            return nodes[-1]
        self._outside_insertions(deletion).addnext(insertion)
        node = etree.SubElement(insertion[0], self._name("t"))
        markup_of(node).write(node, new)
        return node

    def delete(self, run: Element) -> Element:
        """Mark a whole run as deleted, and return the deletion, which may hold earlier runs too."""
        for node in run.findall("{*}t"):
            node.tag = self._name("delText")
        deletion = run.getprevious()
        if deletion is None or not self._is_own_deletion(deletion):
            run.addprevious(deletion := self.mark("del"))
        deletion.append(run)
        return deletion

    def mark(self, name: str) -> Element:
        """Return a new, empty revision element, such as "ins" or "del"."""
        values = {"id": str(next(self._ids)), "author": self._author, "date": self._date}
        attributes = {self._name(key): value for key, value in values.items()}
        return etree.Element(self._name(name), attributes, nsmap={"w": self._namespace})

    def _insertion_like(self, run: Element) -> Element:
        """Return an insertion of an empty run, with this run's format but not its revisions."""
        insertion = self.mark("ins")
        new_run = etree.SubElement(insertion, run.tag)
        new_run.extend(deepcopy(each) for each in run.iterfind("{*}rPr"))
        for revision in self._revisions_in(new_run):
            remove(revision)
        return insertion

    def _isolated(self, span: Span) -> Element:
        """Split a span's run so that one run holds just the span, and return the span's node.

        The text before the span stays in its own node, so that earlier spans remain right.
        """
        node = span.node
        if span.role != "character":
            markup, text = markup_of(node), node.text or ""
            if text[span.end :]:
                node.addnext(tail := node.makeelement(node.tag))
                markup.write(tail, text[span.end :])
            if span.start:
                markup.write(node, text[: span.start])
                span.node.addnext(node := node.makeelement(node.tag))
            markup.write(node, text[span.start : span.end])
        if (following := node.getnext()) is not None:
            self._split_before(following)
        if (previous := node.getprevious()) is not None and not is_properties(previous):
            self._split_before(node)
        return node

    def _outside_insertions(self, element: Element) -> Element:
        """Return what a new insertion must follow. One cannot be inside another, so that splits."""
        holder = parent_of(element)
        if tag_of(holder) not in ("ins", "moveTo"):
            return element
        if (following := element.getnext()) is not None:
            split_before(following).set(self._name("id"), str(next(self._ids)))
        return holder

    def _split_before(self, child: Element) -> None:
        for revision in self._revisions_in(split_before(child)):
            revision.set(self._name("id"), str(next(self._ids)))

    def _revisions_in(self, run: Element) -> list[Element]:
        """Return the revisions in a run's properties, such as a tracked change of format."""
        return run.findall(f"{{*}}rPr//*[@{self._name('id')}]")

    def _is_own_deletion(self, element: Element) -> bool:
        signature = element.get(self._name("author")), element.get(self._name("date"))
        return tag_of(element) == "del" and signature == (self._author, self._date)

    def _name(self, local: str) -> str:
        return f"{{{self._namespace}}}{local}"
