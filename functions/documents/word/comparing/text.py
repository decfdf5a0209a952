"""Compares Word's text, telling tracked changes from the others."""

from collections.abc import Container

from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair, one_sided
from functions.documents.opc.xml import Element, ancestor_of
from functions.documents.paragraphs.comparing.blocks import TextComparer, report_text
from functions.documents.word.comparing.cross_references import is_cross_reference
from functions.documents.word.comparing.inline import Revision, WordContent, claim_content

_NOTES = ("w:footnote", "w:endnote", "w:comment")
_OBJECTS = ("{*}drawing", "{*}pict", "{*}object", "{*}sym", "{*}instrText")
_DELETED_MARK = ("w:pPr", "w:rPr", "w:del")


class WordTextComparer(TextComparer[WordContent]):
    paragraph = "w:p"

    def __init__(self, ignored: Container[Element] = ()) -> None:
        self._ignored = ignored

    def claim_content(self, paragraph: Node) -> WordContent:
        content = claim_content(paragraph)
        content.markers = [x for x in content.markers if x.node.element not in self._ignored]
        for marker in content.markers:
            marker.is_implied |= is_cross_reference(marker.node)
        return content

    def is_tracked(self, block: Node) -> bool:
        if next(block.element.iter("{*}ins", "{*}moveTo", "{*}cellIns"), None) is None:
            return False
        texts = (each for each in block.element.iter("{*}t") if each.text)
        contents = (*texts, *block.element.iter(*_OBJECTS))
        return all(ancestor_of(each, "ins", "moveTo") is not None for each in contents)

    def compare_wording(self, pair: Pair, old: WordContent, new: WordContent) -> bool:
        """Report the text, and the tracked changes that the text does not show."""
        report = pair.comparison.report
        count = len(report.lines)
        fresh = new.revisions.keys() - old.revisions.keys()
        is_tracked = bool(fresh) and old.original == new.original
        with report.tracked(is_tracked):
            is_rewritten = report_text(pair, old.current, new.current)
        shown = fresh - new.with_more if is_tracked and is_rewritten else set()
        if not new.current:
            _claim_deleted_mark(pair, shown)
        _compare_revisions(pair, old, new, shown)
        if len(report.lines) == count and (old.text, old.original) != (new.text, new.original):
            pair.report("setting", None, "its tracked changes are in other places")
        return is_rewritten

    def report_block(self, pair: Pair, block: Node, *, is_added: bool) -> None:
        if block.name in _NOTES and (text := self.summary(block).strip()):
            pair.report("text", *one_sided(text, is_added=is_added))
            pair.comparison.account_for(block, block.address, is_added=is_added)
        else:
            super().report_block(pair, block, is_added=is_added)


def _claim_deleted_mark(pair: Pair, revisions: set[Revision]) -> None:
    """Claim the deletion of a paragraph's mark, if it came with that of all its text."""
    mark = pair.new.find(*_DELETED_MARK)
    is_new = mark and pair.old.find(*_DELETED_MARK) is None and not mark.has_content
    if mark and is_new and mark.value("author") in {each.author for each in revisions}:
        pair.new.claim_at(*_DELETED_MARK)


def _compare_revisions(
    pair: Pair, old: WordContent, new: WordContent, shown: set[Revision]
) -> None:
    """Report the tracked changes that came, went or changed, apart from those that are `shown`."""
    fresh_texts = {text for each, text in new.revisions.items() if each not in old.revisions}
    outcome = _outcome(old, new)
    for revision in old.revisions | new.revisions:
        had, has = old.revisions.get(revision), new.revisions.get(revision)
        if had == has or revision in shown:
            continue
        before = None if had is None else revision.describe(had)
        if has is None:
            pair.report("setting", before, "removed" if had in fresh_texts else outcome)
        else:
            pair.report("setting", before, revision.describe(has))


def _outcome(old: WordContent, new: WordContent) -> str:
    """Return what became of the tracked changes that are gone."""
    if old.current == new.current and old.original != new.original:
        return "accepted"
    if old.original == new.original and old.current != new.current:
        return "rejected"
    return "no longer tracked"
