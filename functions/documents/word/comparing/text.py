"""Compares Word's text, telling tracked changes from the others."""

from dataclasses import replace

from functions.documents.addresses import Address
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair
from functions.documents.opc.xml import Element, ancestor_of, word_attribute
from functions.documents.paragraphs.comparing.blocks import TextComparer, report_text, text_in
from functions.documents.paragraphs.comparing.content import LINE_BREAK, Content
from functions.documents.word.comparing.inline import Revision, WordContent, claim_content

_NOTES = ("w:footnote", "w:endnote", "w:comment")
_REVISION_NOUNS = {
    "w:ins": "insertion",
    "w:del": "deletion",
    "w:moveTo": "move here",
    "w:moveFrom": "move away",
}
_INSERTION_MARKS = ("{*}trPr/{*}ins", "{*}tcPr/{*}cellIns", "{*}pPr/{*}rPr/{*}ins")


class WordTextComparer(TextComparer):
    paragraph = "w:p"

    def __init__(self) -> None:
        self.reviewed: set[Address] = set()
        """The paragraphs whose text changed only because tracked changes were rejected."""

    def claim_content(self, paragraph: Node) -> WordContent:
        return claim_content(paragraph)

    def is_tracked(self, block: Node) -> bool:
        element = block.element
        if any(element.find(mark) is not None for mark in _INSERTION_MARKS):
            is_marked = True
        else:
            is_marked = element.find(".//{*}ins") is not None or _has_moved_here(element)
        texts = (each for each in element.iter("{*}t") if each.text)
        return is_marked and all(ancestor_of(x, "ins", "moveTo") is not None for x in texts)

    def compare_wording(self, pair: Pair, old: Content, new: Content) -> bool:
        assert isinstance(old, WordContent)
        assert isinstance(new, WordContent)
        fresh = new.revisions.keys() - old.revisions.keys()
        is_within_revisions = old.original == new.original
        is_tracked = is_within_revisions and bool(fresh)
        with pair.comparison.report.tracked(is_tracked):
            is_rewritten = report_text(pair, old.current, new.current)
        if is_within_revisions and old.revisions.keys() - new.revisions.keys():
            self.reviewed.add(pair.address)
        shown = fresh - new.around_markers if is_tracked and is_rewritten else set()
        count = len(pair.comparison.report.lines)
        for revision in old.revisions | new.revisions:
            if revision not in shown:
                _compare_revision(pair, revision, old, new)
        is_explained = is_rewritten or len(pair.comparison.report.lines) > count
        if not is_explained and (old.text, old.original) != (new.text, new.original):
            before, after = (f"with changes rejected: {x.original!r}" for x in (old, new))
            pair.report("setting", *((before, after) if before != after else (None, _REORDERED)))
        return is_rewritten

    def report_block(self, pair: Pair, block: Node, *, is_added: bool) -> None:
        if block.name in _NOTES and (text := text_in(block)):
            sides = (None, self.summary(block)) if is_added else (text, None)
            pair.report("text", *sides, at=block.address)
            pair.comparison.account_for(block, block.address, is_added=is_added)
        else:
            super().report_block(pair, block, is_added=is_added)


_REORDERED = "its tracked changes come in another order"


def compare_tracked_properties(pair: Pair) -> None:
    """Mark a change of properties as tracked, if Word has recorded what they were before."""
    name = f"{pair.new.name}Change"
    record, earlier = pair.new.find(name), pair.old.find(name)
    if record is None or earlier is not None:
        return
    untracked = (name, "w:rPr", "w:sectPr", "w:ins", "w:del")
    recorded = record.find(pair.new.name)
    had = [each.digest for each in pair.old.children if each.name not in untracked]
    if had == [each.digest for each in (recorded.children if recorded else [])]:
        pair.new.claim_child(record)
        count = len(pair.comparison.report.lines)
        with pair.comparison.report.tracked(True):
            pair.compare_unclaimed()
            if len(pair.comparison.report.lines) == count:
                pair.compare_child(None, record)


def compare_paragraph_properties(pair: Pair) -> None:
    """Compare a paragraph's properties, among which are the run properties of its mark."""
    marks = pair.old.claim_one("w:rPr"), pair.new.claim_one("w:rPr")
    compare_tracked_properties(pair)
    pair.about(replace(pair.topic, label="paragraph mark")).compare_child(*marks)


def revision_authors(root: Element) -> set[str]:
    """Return the names under which a part's changes are tracked."""
    marks = ("ins", "del", "moveFrom", "moveTo", "rPrChange", "pPrChange", "cellIns", "cellDel")
    found = (word_attribute(each, "author") for each in root.iter([f"{{*}}{x}" for x in marks]))
    return {each for each in found if each is not None}


def _compare_revision(pair: Pair, revision: Revision, old: WordContent, new: WordContent) -> None:
    had, has = old.revisions.get(revision), new.revisions.get(revision)
    if had == has:
        return

    def phrase(text: str) -> str:
        details = "".join(f", {name} {value}" for name, value in revision.details[1:])
        quoted = repr(text.replace(LINE_BREAK, "\n"))
        return f"tracked {_REVISION_NOUNS[revision.name]} of {quoted} by {revision.author}{details}"

    if had is not None and has is None:
        pair.report("setting", phrase(had), _outcome(revision, had, old, new))
    else:
        pair.report("setting", None if had is None else phrase(had), phrase(has or ""))


def _outcome(revision: Revision, text: str, old: WordContent, new: WordContent) -> str:
    """Return what became of a tracked change that is gone."""
    if any(text == other for each, other in new.revisions.items() if each not in old.revisions):
        return "removed"
    if old.current == new.current and old.original != new.original:
        return "accepted"
    if old.original == new.original and old.current != new.current:
        return "rejected"
    return "no longer tracked"


def _has_moved_here(element: Element) -> bool:
    return element.find(".//{*}moveTo") is not None
