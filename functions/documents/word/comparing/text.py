"""Compares Word's text, telling tracked changes from the others."""

from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair
from functions.documents.opc.xml import ancestor_of
from functions.documents.paragraphs.comparing.blocks import TextComparer, report_text, text_in
from functions.documents.paragraphs.comparing.content import LINE_BREAK
from functions.documents.word.comparing.inline import Revision, WordContent, claim_content

_NOTES = ("w:footnote", "w:endnote", "w:comment")
_REVISION_NOUNS = {
    "w:ins": "insertion",
    "w:del": "deletion",
    "w:moveTo": "move here",
    "w:moveFrom": "move away",
}


class WordTextComparer(TextComparer[WordContent]):
    paragraph = "w:p"

    def claim_content(self, paragraph: Node) -> WordContent:
        return claim_content(paragraph)

    def is_tracked(self, block: Node) -> bool:
        if next(block.element.iter("{*}ins", "{*}moveTo", "{*}cellIns"), None) is None:
            return False
        texts = (each for each in block.element.iter("{*}t") if each.text)
        return all(ancestor_of(each, "ins", "moveTo") is not None for each in texts)

    def compare_wording(self, pair: Pair, old: WordContent, new: WordContent) -> bool:
        """Report the text, and the tracked changes that the text does not show."""
        report = pair.comparison.report
        count = len(report.lines)
        fresh = new.revisions.keys() - old.revisions.keys()
        is_tracked = bool(fresh) and old.original == new.original
        with report.tracked(is_tracked):
            is_rewritten = report_text(pair, old.current, new.current)
        shown = fresh - new.around_markers if is_tracked and is_rewritten else set()
        for revision in old.revisions | new.revisions:
            if revision not in shown:
                _compare_revision(pair, revision, old, new)
        if len(report.lines) == count and (old.text, old.original) != (new.text, new.original):
            pair.report("setting", None, "its tracked changes are in other places")
        return is_rewritten

    def report_block(self, pair: Pair, block: Node, *, is_added: bool) -> None:
        if block.name in _NOTES and (text := text_in(block).strip()):
            before, after = (None, self.summary(block).strip()) if is_added else (text, None)
            pair.report("text", before, after)
            pair.comparison.account_for(block, block.address, is_added=is_added)
        else:
            super().report_block(pair, block, is_added=is_added)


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
