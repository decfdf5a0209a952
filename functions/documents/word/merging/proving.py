"""The diff of two documents as the proof of a merge needs it: only what a person may have changed.

The diff words a tracked change, a note or a new row by what lies round it, which the other side may
have changed. So these are first made into plain text and formats, which read the same anywhere.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lxml import etree

from functions.documents.addresses import Address
from functions.documents.commenting.word_threads import Threads
from functions.documents.compare.changes import Difference
from functions.documents.comparing import differences_between
from functions.documents.opc.package import Package
from functions.documents.opc.xml import (
    Element,
    append_child,
    namespace_of,
    parent_of,
    qualified,
    remove,
    tag_of,
    word_attribute,
)
from functions.documents.paragraphs.locating import is_separator
from functions.documents.word.editing.notes import referenced
from functions.documents.word.fields.field import Fields
from functions.documents.word.merging.contents import contents_in
from functions.documents.word.merging.definitions import rename_styles
from functions.documents.word.merging.id_spaces import elements_in, story_parts
from functions.documents.word.merging.items import COMPUTED_FIELDS
from functions.documents.word.merging.listings import DETAILS
from functions.documents.word.merging.text import WordText
from functions.documents.word.parts import append_word_child, root_of_part
from functions.documents.word.redlining.versions import ANCHORS
from functions.documents.word.revisions.marks import MARKS

_INCIDENTAL = [f"{{*}}{x.partition(':')[2]}" for x in WordText.incidental if ":" in x]
_INCIDENTAL_ATTRIBUTES = [f"{{*}}{x[1:]}" for x in WordText.incidental if x.startswith("@")]
_NOTE_MARK = "†"
_SHOWN = {"delText": "t", "delInstrText": "instrText"}
_SUBJECT = re.compile(r"""(['"])(.*?)\1: """)
_ROWS = re.compile(r"[\d,]+ (row|column)s? (inserted|deleted) at [^:]*(?::(.*))?", re.DOTALL)


def changes_to_prove(old: Package, new: Package) -> list[Difference]:
    """Return the changes that must be the same, whatever another side changed round them."""
    changes = differences_between(_plain(old), _plain(new))
    reworded = _reworded(changes)
    changes = [each for each in changes if not _formats_new_text(each, reworded)]
    changes.sort(key=lambda each: each.kind != "text")  # Neighbouring texts may be read as one.
    return [x for each in changes if not _is_derived(each) for x in _apart(each)]


def firm_changes(
    diffs: Sequence[Sequence[Difference]], *, is_target_restated: bool
) -> list[Sequence[Difference]]:
    """Return the proof's four diffs, without the sides' formats that the result need not show.

    Those are the formats in a paragraph that both reworded, which the diff groups in other ways
    for each. And those that LibreOffice spelled anew, which go with any text that is deleted.
    """
    source, target, *in_result = diffs
    by_both = {*_reworded(source).values()} & {*_reworded(target).values()} - {None}

    def firm(changes: Sequence[Difference], has_firm_formats: bool) -> list[Difference]:
        was = _reworded(changes)
        return [
            each
            for each in changes
            if each.kind != "format" or (has_firm_formats and was.get(each.location) not in by_both)
        ]

    return [firm(source, True), firm(target, not is_target_restated), *in_result]


def _reworded(changes: Sequence[Difference]) -> dict[Address, str | None]:
    """Return the former text at each place that has new text."""
    return {x.location: x.before for x in changes if x.kind == "text" and x.after is not None}


def _formats_new_text(change: Difference, reworded: dict[Address, str | None]) -> bool:
    """The diff gives the format of new text only as it differs from that of its neighbours."""
    if change.kind != "format" or change.location not in reworded:
        return False
    before, subject = reworded[change.location], _SUBJECT.match(change.before or change.after or "")
    words = subject[2].strip("… ") if subject else ""
    return before is None or words == _NOTE_MARK or words not in before


def _is_derived(change: Difference) -> bool:
    """A style or a list comes and goes with its text, and a chart's workbook with its data."""
    after = change.after or ""
    if change.location.has("styles", "numbering"):
        is_whole = change.before is None and after.startswith(("added", "removed"))
        return is_whole or not change.location.has("style", "defaults", "list definition")
    return change.location.has("chart") and after.startswith("changed inside")


def _apart(change: Difference) -> Iterator[Difference]:
    """Yield new or deleted rows and columns apart from their words, since they may share cells."""
    if not (rows := change.kind == "structure" and _ROWS.fullmatch(change.after or "")):
        yield change
        return
    noun, verb, content = rows.groups()
    yield replace(change, after=f"{noun} {verb}")
    for word in re.findall(r"\w+", content or ""):
        yield replace(change, after=f"{verb}_{word}")


def _plain(package: Package) -> Package:
    """Return a copy of a document without ids, and without what Word works out by itself."""
    package = Package(package.snapshot(), package.filename)
    _describe_comments(package)
    for kind in ("comment", "footnote", "endnote"):
        _join_notes(package, kind)
    for part in story_parts(package):
        root = package.changed(part)
        _forget_results(root)
        _untrack(root)
        _forget_ids(root)
    for part in (styles := package.related(package.main, "styles")):
        _forget_ids(package.changed(part))
    found = elements_in(package, styles, ["style"])
    rename_styles(package, dict(map(_id_and_name, found)))
    listed = package.relationships(package.main)
    package.unrelate(package.main, [x.id for x in listed if x.type in DETAILS])
    _name_list_definitions(package)
    return Package(package.snapshot(), package.filename)


def _id_and_name(style: Element) -> tuple[str, str]:
    id = word_attribute(style, "styleId") or ""
    return id, (word_attribute(style.find("{*}name")) or id).casefold()


def _name_list_definitions(package: Package) -> None:
    """Let each list definition go by the id that Word keeps, and leave only the definitions."""
    namespace = namespace_of(package.xml(package.main))
    root = root_of_part(package, "numbering", "numbering", "w", namespace)
    for each in list(root):
        if tag_of(each) == "abstractNum" and (id := word_attribute(each.find("{*}nsid"))):
            each.set(qualified(each, "abstractNumId"), id)
        else:
            remove(each)


def _describe_comments(package: Package) -> None:
    """Add a line to each comment that has its author and its state."""
    threads = Threads(package)
    for id, comment in threads.comments.items():
        state = "resolved" if id in threads.resolved else ""
        kind = "comment" if threads.first_of(id) == id else "reply"
        line = append_child(append_child(append_child(comment, "p"), "r"), "t")
        line.text = f"{kind} by {word_attribute(comment, 'author')} {state}"


def _join_notes(package: Package, kind: str) -> None:
    """Make one note of all the notes or comments, in reading order, so that none needs an id."""
    namespace = namespace_of(package.xml(package.main))
    root = root_of_part(package, f"{kind}s", f"{kind}s", "w", namespace)
    ids = (x for part in story_parts(package) for x in referenced(package.xml(part), kind))
    positions = {id: at for at, id in enumerate(ids)}
    notes = [each for each in root if not is_separator(each)]
    notes.sort(key=lambda each: positions.get(word_attribute(each, "id") or "", -1))
    del root[:]
    append_word_child(root, kind, id="1").extend(block for each in notes for block in list(each))


def _forget_results(root: Element) -> None:
    fields = Fields(root)
    for field in fields.all:
        if field.kind in COMPUTED_FIELDS:
            for piece in (x for pieces in field.result for x in pieces):
                piece.node.text = None
            for each in field.code_nodes:
                each.text = None
            if field.is_simple:
                field.start.set(qualified(field.start, "instr"), "")
    for paragraph in (x for each in contents_in(fields) for x in each):
        if paragraph.getparent() is not None:
            remove(paragraph)


def _untrack(root: Element) -> None:
    """Make each tracked change a format that says whose it is, and show what it deletes."""
    for each in root.iter(*(f"{{*}}{name}" for name in _SHOWN)):
        each.tag = qualified(each, _SHOWN[tag_of(each)])
    for mark in list(root.iter(*(f"{{*}}{name}" for name in MARKS - ANCHORS))):
        name, author = f"tracked-{tag_of(mark)}", word_attribute(mark, "author") or ""
        if tag_of(mark).endswith("Change") or tag_of(parent_of(mark)).endswith("Pr"):
            mark.clear()
            mark.tag = qualified(mark, name)
            continue
        for run in mark.iterfind(".//{*}r"):
            if (format := run.find("{*}rPr")) is None:
                run.insert(0, format := append_child(run, "rPr"))
            append_word_child(format, name, val=author)
        for each in list(mark):
            mark.addprevious(each)
        remove(mark)


def _forget_ids(root: Element) -> None:
    """Remove what is incidental, and the anchors of all but the bookmarks that people name."""
    starts = root.iter("{*}bookmarkStart")
    named = {
        word_attribute(x, "id") for x in starts if (word_attribute(x, "name") or "_")[0] != "_"
    }
    for each in list(root.iter(*_INCIDENTAL, *(f"{{*}}{name}" for name in ANCHORS))):
        if not (tag_of(each).startswith("bookmark") and word_attribute(each, "id") in named):
            remove(each)
    etree.strip_attributes(root, *_INCIDENTAL_ATTRIBUTES)
    for each in root.iter("{*}footnoteReference", "{*}endnoteReference"):
        each.clear()
        each.tag, each.text = qualified(each, "t"), _NOTE_MARK
    for each in root.iter("{*}numId"):
        if word_attribute(each) != "0":
            each.attrib.clear()
    for each in list(root.iter("{*}pStyle")):
        if word_attribute(each) == "Normal":
            remove(each)
