"""Checks that a Word document's paragraphs, runs and tables are nested as Word requires."""

from collections.abc import Iterator

from functions.documents.findings import Fault, Finding, Version
from functions.documents.opc.checking.selecting import select
from functions.documents.opc.xml import Element, children_named, parent_of, qualified, tag_of
from functions.documents.word.checking.content import story_roots

_MISPLACED = Fault("damage", "{subject} is directly inside <w:{parent}>. Put it in {home}.")
_NO_BODY = Fault("damage", "The document has no <w:body>. Put its content in one.")
_NO_ROWS = Fault("damage", "The table has no rows. Add one, or remove the whole table.")
_NO_CELLS = Fault("damage", "The row has no cells. Add one, or remove the whole row.")
_TOO_WIDE = Fault("damage", "The row has {count} cells, and Word allows 63. Split the table.")
_NO_LAST_PARAGRAPH = Fault(
    "damage", "The {subject} does not end in a paragraph. Add an empty <w:p/> at its end."
)
_TEXT_IN_DELETION = Fault(
    "warning", "A tracked deletion holds its text in <w:t>. Use <w:delText> there."
)

_MOST_CELLS = 63
_HOLD_BLOCKS = {"body", "tc", "hdr", "ftr", "footnote", "endnote", "comment", "txbxContent"}
_HOLD_RUNS = {"p", "hyperlink", "fldSimple"}
_HOLD_NO_BLOCKS = {*_HOLD_RUNS, "document", "r", "t", "tbl", "tr"}
# For each element: what to call it, its usual parent, where it belongs, and the parents that Word
# refuses. Word tolerates some others that the standard forbids, such as a link inside a run.
_NESTING = {
    "t": ("Text", "r", "a run, <w:r>", {*_HOLD_BLOCKS, *_HOLD_RUNS, "tbl", "tr", "ins", "del"}),
    "r": ("A run", "p", "a paragraph, <w:p>", {*_HOLD_BLOCKS, "document", "tbl", "tr"}),
    "p": ("A paragraph", "body", "the body or a cell", _HOLD_NO_BLOCKS),
    "tbl": ("A table", "body", "the body or a cell", _HOLD_NO_BLOCKS),
    "tr": ("A row", "tbl", "a table, <w:tbl>", {*_HOLD_BLOCKS, *_HOLD_RUNS, "r", "tr"}),
    "tc": ("A cell", "tr", "a row, <w:tr>", {*_HOLD_BLOCKS, *_HOLD_RUNS, "r", "tbl"}),
}


def check_structure(version: Version) -> Iterator[Finding]:
    """Find elements in the wrong parent, and tables, rows, cells and text boxes that are empty."""
    if version.package.xml(version.package.main).find("{*}body") is None:
        yield _NO_BODY.at(version.package.main)
    for part, root in story_roots(version):
        if version.is_changed(part):
            yield from _misplaced(part, root)
            yield from _incomplete(part, root)


def _misplaced(part: str, root: Element) -> Iterator[Finding]:
    for name, (noun, usual, home, refused) in _NESTING.items():
        for element in select(root, f"descendant::x:{name}[not(parent::x:{usual})]"):
            if (parent := tag_of(parent_of(element))) in refused:
                yield _MISPLACED.at(part, element, noun, parent=parent, home=home)
    for text in select(root, "descendant::x:del/x:r/x:t"):
        yield _TEXT_IN_DELETION.at(part, text)


def _incomplete(part: str, root: Element) -> Iterator[Finding]:
    for table in root.iter(qualified(root, "tbl")):
        if not list(children_named(table, "tr")):
            yield _NO_ROWS.at(part, table)
    for row in root.iter(qualified(root, "tr")):
        if not (count := len(list(children_named(row, "tc")))):
            yield _NO_CELLS.at(part, row)
        elif count > _MOST_CELLS:
            yield _TOO_WIDE.at(part, row, count=count)
    for cell in select(root, "descendant::x:tc[not(*[last()]/self::x:p)]"):
        blocks = list(children_named(cell, "p", "tbl", "altChunk"))
        if not blocks or tag_of(blocks[-1]) == "tbl":
            yield _NO_LAST_PARAGRAPH.at(part, cell, "cell")
    for box in root.iter(qualified(root, "txbxContent")):
        if not list(children_named(box, "p", "tbl", "altChunk")):
            yield _NO_LAST_PARAGRAPH.at(part, box, "text box")
