"""Settles tracked changes, which is to accept or reject them, given the marks that record them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from functions.documents.compare.units import excerpt
from functions.documents.editing.copying import drop_unused, relationships_in_use
from functions.documents.opc.package import Package
from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    parent_of,
    qualified,
    remove,
    tag_of,
)
from functions.documents.paragraphs.markup import markup_of
from functions.documents.paragraphs.paragraph import text_of
from functions.documents.paragraphs.runs import is_properties
from functions.documents.paragraphs.story import Story
from functions.documents.word.fields.editing import unlink_cut_fields
from functions.documents.word.fields.field import Fields
from functions.documents.word.revisions.cells import remove_rows_and_cells
from functions.documents.word.revisions.dependents import Dependents, ids_in_use, remove_notes
from functions.documents.word.revisions.marks import (
    ADDING,
    REMOVING,
    Subject,
    control_of,
    subject_of,
)
from functions.documents.word.revisions.moves import return_anchors
from functions.documents.word.revisions.properties import (
    remove_mark,
    restore_properties,
    settle_merge,
)
from functions.documents.word.revisions.removing import Remover, unwrap
from ontology.errors import listing

_RESTORED_TEXT = {"delText": "t", "delInstrText": "instrText"}


def settle(package: Package, marks: Mapping[Story, list[Element]], *, accept: bool) -> list[str]:
    """Accept or reject these marks, which are in the order of the XML, and return notes.

    `marked_stories` gives all of a document's marks.
    """
    dependents = Dependents(package, marks)
    return [*settle_in_stories(package, marks, accept=accept), *dependents.update()]


def settle_in_stories(
    package: Package, marks: Mapping[Story, list[Element]], *, accept: bool
) -> list[str]:
    """Like `settle`, but leave comments and the data of content controls as they are."""
    unjoined: list[Element] = []
    referenced = {kind: ids_in_use(package, kind) for kind in ("footnote", "endnote")}
    for story, own in marks.items():
        if story.part in package:  # A header goes with its section.
            used = relationships_in_use(package, story.part)
            unjoined += _Settlement(package.changed(story.part), own, accept).apply()
            drop_unused(package, story.part, used)
    package.forget_views()
    for kind, ids in referenced.items():
        remove_notes(package, kind, ids - ids_in_use(package, kind))
    if not (texts := [excerpt(text_of(each)) for each in unjoined]):
        return []
    return [
        f"The paragraph {listing(texts)} could not be joined to what follows it, which is a table, "
        "the edge of a content control or nothing. It stays a paragraph of its own, even if its "
        "text goes later: remove it then with delete."
    ]


class _Settlement:
    """The accepting or rejecting of some marks in one story."""

    def __init__(self, root: Element, marks: list[Element], accept: bool) -> None:
        self._root = root
        self._accept = accept
        self._remover = Remover(root)
        self._marks: dict[Subject, list[Element]] = defaultdict(list)
        for mark in marks:
            self._marks[subject_of(mark)].append(mark)

    def apply(self) -> list[Element]:
        """Settle the marks, and return the paragraphs that could not be joined to the next."""
        fields = Fields(self._root)
        controls = [control_of(each) for each in self._marks["control"] if self._goes(each)]
        if not self._accept:
            return_anchors(self._marks["range"])
        for mark in (*self._marks["control"], *self._marks["range"]):
            remove(mark)
        self._settle_properties()
        self._settle_tables()
        self._settle_content()
        self._settle_equations()
        for control in controls:
            if control is not None and self._remover.has(control):
                content = control.iterfind("{*}sdtContent/*" if tag_of(control) == "sdt" else "*")
                unwrap(control, [each for each in content if not is_properties(each)])
        self._remove_cut_fields(fields)
        self._settle_paragraph_marks()
        self._remover.finish()
        _end_cells_in_paragraphs(self._root)
        return self._remover.unjoined

    def _goes(self, mark: Element) -> bool:
        """Return whether what a mark is about is to be removed."""
        return tag_of(mark) in (REMOVING if self._accept else ADDING)

    def _remaining(self, subject: Subject) -> Iterator[Element]:
        """Yield the marks about a subject, apart from those in something that has been removed."""
        return filter(self._remover.has, self._marks[subject])

    def _settle_properties(self) -> None:
        for mark in self._remaining("numbering"):
            remove_mark(parent_of(mark) if self._goes(mark) else mark)
        for mark in self._remaining("properties"):
            if self._accept:
                remove_mark(mark)
            else:
                restore_properties(mark)
        for mark in self._remaining("merge"):
            settle_merge(mark, accept=self._accept)

    def _settle_tables(self) -> None:
        marks = [*self._remaining("row"), *self._remaining("cell")]
        going = [parent_of(parent_of(each)) for each in marks if self._goes(each)]
        for mark in marks:
            remove_mark(mark)
        remove_rows_and_cells([*going, *self._moved_rows()], self._remover)

    def _moved_rows(self) -> list[Element]:
        """Return the rows that go because all that is in them has moved. They have no mark."""
        marks = (*self._marks["paragraph mark"], *self._marks["content"])
        moved = {each for each in marks if tag_of(each).startswith("move") and self._goes(each)}
        return [
            row
            for row in {ancestor_of(each, "tr") for each in moved}
            if row is not None
            and all(moved.intersection(x.iterfind("{*}pPr/{*}rPr/*")) for x in row.iter("{*}p"))
            and all(moved.intersection(x.iterancestors()) for x in row.iter("{*}r"))
        ]

    def _settle_content(self) -> None:
        for mark in self._remaining("content"):
            is_in_run_properties = tag_of(parent_of(mark)) == "rPr"
            content = parent_of(parent_of(mark)) if is_in_run_properties else mark
            if self._goes(mark):
                self._remover.remove(content)
                continue
            texts = list(content.iter("{*}delText", "{*}delInstrText"))
            unwrap(mark)
            for text in texts:
                if ancestor_of(text, "del") is None:
                    text.tag = qualified(text, _RESTORED_TEXT[tag_of(text)])

    def _settle_equations(self) -> None:
        """Settle the signs of structures, such as a fraction's bar. Operands have other marks."""
        for mark in reversed(self._marks["equation"]):
            if not self._remover.has(mark):
                continue
            holder = next(x for x in mark.iterancestors() if tag_of(x) == "ctrlPr").getparent()
            unwrap(mark)
            if self._goes(mark) and holder is not None:
                self._remove_structure(holder)

    def _remove_structure(self, holder: Element) -> None:
        """Remove the structure that has these properties, or else an operand that is empty."""
        structure = parent_of(holder)
        if is_properties(holder):
            operands = structure.iterfind("{*}mr/*/*" if tag_of(structure) == "m" else "*/*")
            for each in list(operands):
                if not is_properties(each) and not is_properties(parent_of(each)):
                    structure.addprevious(each)
            self._remover.remove(structure)
            return
        is_one_of_many = tag_of(structure) in ("d", "eqArr") and len(structure.findall("{*}e")) > 1
        if is_one_of_many and all(map(is_properties, holder)):
            remove(holder)

    def _remove_cut_fields(self, fields: Fields) -> None:
        """Remove what is left of a field that has gone. Word leaves some of its parts unmarked."""
        gone = [each for each in fields.all if not self._remover.has(each.start)]
        for node in (x for each in gone for x in (*each.code_nodes, *each.other_nodes)):
            if self._remover.has(node):
                markup_of(node).remove(node)
        if fields.all and not fields.strays:
            unlink_cut_fields(self._root)

    def _settle_paragraph_marks(self) -> None:
        # From last to first, so that the text of many joined paragraphs is moved only once.
        for mark in reversed(self._marks["paragraph mark"]):
            if self._remover.has(mark):
                paragraph = ancestor_of(mark, "p")
                remove_mark(mark)
                if paragraph is not None and self._goes(mark):
                    self._remover.remove_paragraph_mark(paragraph)


def _end_cells_in_paragraphs(root: Element) -> None:
    """Add a paragraph wherever Word needs one, and a table that has gone was all there was."""
    names = ("tc", "txbxContent", "hdr", "ftr", "footnote", "endnote", "comment")
    for holder in list(root.iter([qualified(root, name) for name in names])):
        if next(holder.iter("{*}p", "{*}altChunk"), None) is None:
            holder.append(holder.makeelement(qualified(root, "p")))
