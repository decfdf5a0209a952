"""Moves the body of one Word document into another, with all that it refers to."""

from copy import deepcopy
from itertools import groupby, pairwise

from functions.documents.editing.copying import relationship_attributes
from functions.documents.editing.identifiers import Copy, attribute_values, named, renumber
from functions.documents.editing.new_paragraphs import is_blank
from functions.documents.errors import CannotEdit
from functions.documents.opc.compatibility import declare_like
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import Relationship
from functions.documents.opc.xml import (
    XML_SPACE,
    Element,
    ancestor_of,
    qualified,
    remove,
    tag_of,
    word_attribute,
)
from functions.documents.places import Place
from functions.documents.stories import stories_of
from functions.documents.word.editing.insertion import insert_blocks
from functions.documents.word.editing.notes import (
    COMMENT_ANCHORS,
    copy_threads,
    rebuild_notes,
    referenced,
)
from functions.documents.word.editing.removal import blocks_in, holder_of
from functions.documents.word.editing.renumbering import Renumbering
from functions.documents.word.editing.revisions import annotation_ids
from functions.documents.word.joining import differences
from functions.documents.word.joining.controls import detach_controls
from functions.documents.word.joining.defaults import carry_defaults
from functions.documents.word.joining.formats import Formats, paragraph_setting
from functions.documents.word.joining.sections import REFERENCES, append_sections, take_last_section
from functions.documents.word.parts import ensure_part, import_relationship, part_of
from functions.documents.word.reading.styles import child_value


def import_body(
    source: Package, neighbour: Place, *, before: bool, at_end: bool, track: bool
) -> list[str]:
    """Put the body of `source` beside a block, and return notes. This uses `source` up."""
    package, block = neighbour.story.package, neighbour.element
    body = source.xml(source.main).find("{*}body")
    if body is None or next(blocks_in(body), None) is None:
        raise CannotEdit("The source has no paragraph or table to insert.")
    is_empty = at_end and is_blank(block) and len(holder_of(block).findall("*")) <= 2
    is_letterhead = is_empty and bool(package.related(package.main, "header", "footer"))
    # Rejecting a tracked insertion would not take its headers and its copies of styles away.
    keeps_look = at_end and not track and not is_letterhead
    if keeps_look:
        notes = list(differences.notes_on_kept_look(source, package))
        carry_defaults(source, package)
    else:
        notes = list(differences.notes_on_taken_look(source, neighbour))
        _replace_section_breaks(body)
        if at_end and not is_empty:
            _start_page(next(blocks_in(body)))
    notes += differences.notes_on_source(source, is_at_end=at_end)
    importer = _Importer(source, package, keeps_look=keeps_look)
    importer.prepare(body)
    last_section, blocks = take_last_section(body), list(body)
    insert_blocks(neighbour, blocks, before=before)
    if is_empty and all(tag_of(each) == "pPr" for each in block):
        remove(block)
    if keeps_look:
        append_sections(source, package, blocks, last_section)
    return [*notes, *importer.finish(blocks)]


class _Importer:
    """Makes a body fit for the destination: `prepare` before it is moved, and `finish` after."""

    def __init__(self, source: Package, package: Package, *, keeps_look: bool) -> None:
        self._source, self._package = source, package
        self._root = package.changed(package.main)
        self._ids = package.view(annotation_ids)
        self._formats = Formats(source, package, keeps_look=keeps_look)
        self._headers: list[Element] = []
        self._notes: list[Element] = []
        """The footnotes, endnotes and comments that have been brought."""
        roots = [story.root for story in stories_of(package)]
        names = (x for root in roots for x in attribute_values(root, qualified(self._root, "name")))
        self._taken_names = {each.casefold() for each in names}
        self._shape_types = {x.get("id") for x in self._root.iter("{*}shapetype")}

    def prepare(self, body: Element) -> None:
        """Bring the parts and notes that a body refers to."""
        declare_like(self._root, self._source.xml(self._source.main))
        self._relate([body], self._source.main, self._package.main)
        self._bring_notes("footnote", [body])
        self._bring_notes("endnote", [body])
        self._bring_notes("comment", [body, *self._notes])
        parts = self._package.targets_of(self._package.main, body.iter(*REFERENCES))
        self._headers = [self._package.changed(each) for each in dict.fromkeys(parts) if each]

    def finish(self, blocks: list[Element]) -> list[str]:
        """Give the moved blocks their styles, lists, ids and names, and return notes."""
        roots = [*blocks, *self._notes, *self._headers]
        self._formats.bring(roots)
        detach_controls(self._source, self._package, roots)
        renamed = self._renumber(blocks)
        notes = [
            *differences.notes_on_formats(self._formats),
            *differences.notes_on_bookmarks(roots, renamed),
        ]
        for kind in ("footnote", "endnote"):
            if any(tag_of(each) == kind for each in self._notes):
                rebuild_notes(self._package, self._root, kind, [])
        return notes

    def _relate(self, roots: list[Element], former_owner: str, owner: str) -> None:
        """Give `owner` the relationships that this content had in the source."""
        source, package = self._source, self._package
        old = {each.id: each for each in source.relationships(former_owner)}
        ids: dict[str, str] = {}

        def new_id(id: str) -> str:
            if id in old and id not in ids:
                ids[id] = self._same_picture(old[id], owner) or import_relationship(
                    source, old[id], package, owner, new_id
                )
            return ids.get(id, "")

        elements = (each for root in roots for each in root.iter("{*}*"))
        for element, name in list(relationship_attributes(source, elements)):
            element.set(name, new_id(element.get(name, "")))

    def _same_picture(self, old: Relationship, owner: str) -> str | None:
        """Return the id of an equal picture, so that many letters share one logo."""
        for each in self._package.relationships(owner) if old.type == "image" else ():
            if self._source.has_same_part(old.target, self._package, each.target):
                return each.id
        return None

    def _bring_notes(self, kind: str, roots: list[Element]) -> None:
        """Bring the footnotes, the endnotes or the comments that this content refers to."""
        source, package, type = self._source, self._package, f"{kind}s"
        if (part := part_of(source, type)) is None or not any(referenced(x, kind) for x in roots):
            return
        listed, id = ensure_part(source, package, type), qualified(self._root, "id")
        if not len(listed):
            separators = (x for x in source.xml(part) if word_attribute(x, "type"))
            listed.extend(deepcopy(x) for x in separators if word_attribute(x, "type") != "normal")
            for style in list(listed.iter("{*}pStyle", "{*}rStyle")):
                remove(style)
        taken = {each.get(id) for each in listed}
        unused = (each for each in map(str, self._ids) if each not in taken)
        names = COMMENT_ANCHORS if kind == "comment" else {f"{kind}Reference"}
        new_ids = renumber(named(_copies(roots), names), id, lambda _: next(unused))
        notes = [each for each in source.xml(part) if (each.get(id), 1) in new_ids]
        for note in notes:
            note.set(id, new_ids[note.get(id, ""), 1])
        self._relate(notes, part, part_of(package, type) or "")
        listed.extend(notes)
        self._notes += notes

    def _renumber(self, blocks: list[Element]) -> set[str]:
        """Replace ids, and the names that the destination has too. Return those names."""
        copies = _copies([*blocks, *(x for each in (*self._notes, *self._headers) for x in each)])
        starts = named(copies, {"bookmarkStart"})
        names = {word_attribute(each.element, "name") or "" for each in starts}
        repeated = {each for each in names if each.casefold() in self._taken_names}
        if repeated:
            _join_field_codes(copies)
        new_types = {
            x for x in named(copies, {"shapetype"}) if x.element.get("id") not in self._shape_types
        }
        renumbering = Renumbering(self._package, [x for x in copies if x not in new_types])
        copy_threads(self._source, self._package, renumbering.apply(self._ids, names - repeated))
        return repeated


def _copies(roots: list[Element]) -> list[Copy]:
    return [Copy(each, 1) for root in roots for each in root.iter("{*}*")]


def _join_field_codes(copies: list[Copy]) -> None:
    """Put each field's code in one run, since Word may split it inside a bookmark's name."""
    marks = (x.element for x in named(copies, {"instrText", "delInstrText", "fldChar"}))
    for (tag, _), group in groupby(marks, lambda x: (tag_of(x), ancestor_of(x, "ins", "moveTo"))):
        first, *rest = group
        if tag == "instrText" and rest:
            first.text = "".join(each.text or "" for each in (first, *rest))
            first.set(XML_SPACE, "preserve")
            for each in rest:
                each.text = ""


def _replace_section_breaks(body: Element) -> None:
    """Take out the sections, whose set-up would spread to the destination, but keep new pages."""
    sections = differences.sections_in(body)
    following = dict(pairwise(blocks_in(body)))
    for section, later in pairwise(sections):
        paragraph = ancestor_of(section, "p")
        is_new_page = child_value(later, "type") not in ("continuous", "nextColumn")
        if is_new_page and paragraph is not None and paragraph in following:
            _start_page(following[paragraph])
    for section in sections:
        remove(section)


def _start_page(block: Element) -> None:
    if tag_of(block) != "p":
        block.addprevious(block := block.makeelement(qualified(block, "p")))
    paragraph_setting(block, "pageBreakBefore").attrib.clear()
