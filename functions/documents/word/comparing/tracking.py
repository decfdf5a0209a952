"""Compares the records that Word keeps of tracked formats, and warns of untracked changes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from functions.documents.addresses import WHOLE_FILE, Address
from functions.documents.compare import phrases
from functions.documents.compare.changes import Alert, Difference
from functions.documents.compare.comparison import Comparison
from functions.documents.compare.pairs import Pair
from functions.documents.compare.report import Report
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, is_true, word_attribute
from functions.documents.run_context import current_run_context
from functions.documents.stories import stories_of
from ontology.errors import listing

PROPERTIES = ("w:rPr", "w:pPr", "w:tblPr", "w:tblPrEx", "w:tblGrid", "w:trPr", "w:tcPr", "w:sectPr")
"""The elements in which Word can record what they held before a tracked change."""
MARKS = (
    *(f"{name}Change" for name in PROPERTIES),
    *("w:ins", "w:del", "w:moveFrom", "w:moveTo", "w:cellIns", "w:cellDel", "w:cellMerge"),
    "w:numberingChange",
)
"""The elements that record a tracked change."""

_TRACKABLE_KINDS = ("text", "format", "structure", "visibility")


class PropertyComparer:
    """Compares properties, and gathers the records of tracked changes that are gone from them."""

    def __init__(self) -> None:
        self._settled: dict[str, list[Address]] = defaultdict(list)

    def compare(self, pair: Pair) -> None:
        for name in MARKS:
            if pair.new.find(name) is None and (mark := pair.old.claim_one(name)):
                self._settled[phrases.describe(mark)].append(pair.address)
        is_paragraph = pair.new.name == "w:pPr"
        marks = [node.claim_one("w:rPr") if is_paragraph else None for node in (pair.old, pair.new)]
        _compare_if_tracked(pair)
        pair.about(replace(pair.topic, label="paragraph mark")).compare_child(*marks)

    def report_settled(self, comparison: Comparison) -> None:
        """Report in one line each person's tracked changes that were accepted or rejected."""
        for what, addresses in self._settled.items():
            first, *others = dict.fromkeys(addresses)
            also = f", here and at {'; '.join(map(str, others))}" if others else ""
            comparison.add(first, "setting", None, f"{what} is no longer tracked{also}")


def tracking_alerts(old: Package, new: Package, report: Report) -> Iterator[Alert]:
    """Warn of changes that Word will not mark, and of those marked in another person's name."""
    if _tracks_changes(old) and not _tracks_changes(new):
        yield Alert(WHOLE_FILE, "Track Changes is turned off.")
    if _tracks_changes(old):
        changes = report.changes()
        if places := list(dict.fromkeys(each.address for each in changes if _is_untracked(each))):
            yield Alert(
                WHOLE_FILE,
                "The document has Track Changes on, but these changes are untracked, so Word will "
                f"not mark them: {listing(places, separator='; ')}. Pass track=True to the "
                "helper, or store documents.redline(before, after).",
            )
    if others := sorted(_authors(new) - _authors(old) - {current_run_context.get().user}):
        names = listing([*map(repr, others)])
        yield Alert(WHOLE_FILE, f"It has new tracked changes in another's name: {names}.")


def setting_of(package: Package, tag: str) -> dict[str, str] | None:
    """Return the attributes of an element of the document's settings, if it is there."""
    for part in package.related(package.main, "settings"):
        if (element := package.xml(part).find(f"{{*}}{tag}")) is not None:
            return dict(element.items())
    return None


def _compare_if_tracked(pair: Pair) -> None:
    """Report a change of properties as tracked, if Word has newly recorded what they were."""
    name = f"{pair.new.name}Change"
    record = pair.new.find(name)
    if record is None or pair.old.find(name):
        return
    recorded = record.find(pair.new.name)
    had = [each.digest for each in pair.old.children if each.name not in ("w:sectPr", *MARKS)]
    if had == [each.digest for each in (recorded.children if recorded else [])]:
        report = pair.comparison.report
        count = len(report.lines)
        pair.new.claim_child(record)
        with report.tracked(True):
            pair.compare_unclaimed()
            if len(report.lines) == count:
                pair.compare_child(None, record)


def _is_untracked(change: Difference) -> bool:
    if change.kind not in _TRACKABLE_KINDS or change.is_tracked or change.location.has("comments"):
        return False
    return change.location.has("paragraph", "table", "text box", "footnote", "endnote")


def _marks(package: Package) -> list[Element]:
    tags = [name.replace("w:", "{*}") for name in MARKS]
    return [each for story in package.view(stories_of) for each in story.root.iter(tags)]


def _authors(package: Package) -> set[str]:
    return {author for each in _marks(package) if (author := word_attribute(each, "author"))}


def _tracks_changes(package: Package) -> bool:
    setting = setting_of(package, "trackRevisions")
    return setting is not None and all(map(is_true, setting.values()))
