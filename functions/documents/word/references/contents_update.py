"""Finds the entries of a table of contents that are out of date, and mends them."""

from collections.abc import Iterator
from typing import NamedTuple

from functions.documents.compare.alignment import align
from functions.documents.opc.xml import Element
from functions.documents.places import Place
from functions.documents.word.fields.text import is_alike, plain
from functions.documents.word.references.bookmarking import Bookmarker
from functions.documents.word.references.contents import Contents, Entry, Label
from functions.documents.word.references.entries import (
    new_entry,
    place,
    relabel,
    say_there_are_none,
)
from functions.documents.word.references.report import Outcome, Report
from functions.documents.word.references.versions import Versions
from ontology.errors import brief


class Relabelling(NamedTuple):
    entry: Entry
    shown: Label
    wanted: Label


class Differences:
    """How a table of contents differs from the headings.

    Given its earlier version, these are only the differences that the edit has made.
    """

    def __init__(self, contents: Contents, since: tuple[Contents, Versions] | None = None) -> None:
        self.contents = contents
        self._since = since
        self.surplus: list[Entry] = []
        self.relabellings: list[Relabelling] = []
        self.left: list[Entry] = []
        """The entries whose headings have changed, but which someone had worded by hand."""
        self.kept: dict[Element, Entry] = {}
        """The entry that stays for each heading."""
        self._displaced: set[Element] = set()
        targets = [(each, self._target_of(each)) for each in contents.entries]
        in_order = self._in_order([target for _, target in targets if target is not None])
        for entry, target in targets:
            self._compare(entry, target, in_order)
        self.missing = [x for x in contents.headings if x not in self.kept and self._is_new(x)]
        is_filled_anew = since and contents.models and len(self.missing) == len(contents.headings)
        if not contents.entries and not is_filled_anew:
            self.missing = []  # Word has yet to fill it.

    def _compare(self, entry: Entry, target: Element | None, in_order: set[Element]) -> None:
        was = self._earlier_target(entry)
        if target is None:
            if was is not None or (self._since is None and entry.bookmark):
                self.surplus.append(entry)
            return
        is_relevelled = False
        if self._since and was is not None:
            old_level = self._since[0].headings.get(was)
            is_relevelled = old_level not in (None, self.contents.headings.get(target))
        if is_relevelled or (target not in in_order and target in self.contents.headings):
            self.surplus.append(entry)
            self._displaced.add(target)
            return
        self.kept[target] = entry
        if target in self.contents.headings:
            self._compare_labels(entry, self.contents.label_of(target), was)

    def _compare_labels(self, entry: Entry, wanted: Label, was: Element | None) -> None:
        if plain(entry.text) == str(wanted):
            return
        if self._since is None:
            if not is_alike(entry.text, str(wanted)):
                self.relabellings.append(Relabelling(entry, entry.label(wanted), wanted))
            return
        if was is None or (old := self._since[0].label_of(was)) == wanted:
            return
        shown = entry.label(old)
        columns = list(zip(shown, old, wanted, strict=True))
        new = Label(*(y if x != y and is_alike(own, x) else own for own, x, y in columns))
        if new != shown:
            self.relabellings.append(Relabelling(entry, shown, new))
        if any(x != y and not is_alike(own, x) and not is_alike(own, y) for own, x, y in columns):
            self.left.append(entry)

    def _target_of(self, entry: Entry) -> Element | None:
        target = self.contents.targets[entry.paragraph]
        if not entry.bookmark and self._since and (was := self._earlier_target(entry)) is not None:
            return self._since[1].later.get(was)
        return target

    def _earlier_target(self, entry: Entry) -> Element | None:
        if self._since is None:
            return None
        old, versions = self._since
        if entry.bookmark:
            return old.targets_by_bookmark.get(entry.bookmark)
        earlier = versions.earlier.get(entry.paragraph)
        return None if earlier is None else old.targets.get(earlier)

    def _is_new(self, heading: Element) -> bool:
        if self._since is None or heading in self._displaced:
            return True
        old, versions = self._since
        return versions.earlier.get(heading) not in old.headings

    def _in_order(self, targets: list[Element]) -> set[Element]:
        """Return as many targets as possible whose entries need not move."""
        positions = self.contents.document.positions
        in_body = [each for each in targets if each in positions]
        ordered = sorted(in_body, key=positions.__getitem__)
        if self._since and not self._since[1].has_moves:
            return set(targets)  # They were out of order already.
        aligned = align(in_body, ordered, [id], lambda *_: 0)
        return set(targets) - {each.new for each in aligned if each.is_moved}


def mend(differences: Differences, bookmarker: Bookmarker, report: Report) -> list[Place]:
    """Relabel and add entries. Return those that are to be removed."""
    contents, story = differences.contents, differences.contents.document.body
    for entry, shown, wanted in differences.relabellings:
        report.change(story)
        if relabel(entry, shown, wanted):
            report.add(
                Outcome.CONTENTS, story, None, f"{brief(str(shown))} is now {brief(str(wanted))}"
            )
        else:
            differences.left.append(entry)
    for entry in differences.left:
        report.add(Outcome.LEFT, story, entry.paragraph, brief(plain(entry.text)))
    for heading in _add_missing(differences, bookmarker):
        report.change(story)
        report.add(Outcome.CONTENTS, story, None, f"{brief(str(contents.label_of(heading)))} added")
    for entry in differences.surplus:
        report.change(story)
        report.add(Outcome.CONTENTS, story, None, f"{brief(plain(entry.text))} removed")
    going = list(differences.surplus)
    if differences.missing and not contents.entries:
        going = contents.models
    elif going and len(going) == len(contents.entries) and not differences.missing:
        say_there_are_none(contents, going.pop(0))
    return [Place(story, each.paragraph) for each in going]


def _add_missing(differences: Differences, bookmarker: Bookmarker) -> Iterator[Element]:
    contents, missing = differences.contents, set(differences.missing)
    previous, page = None, next((each.page for each in contents.entries), "")
    for heading in contents.document.positions if missing else ():
        if entry := differences.kept.get(heading):
            previous, page = entry.paragraph, entry.page or page
        elif heading in missing:
            new = new_entry(contents, heading, bookmarker.mark(heading), page.strip() or "1")
            place(contents, new, previous)
            previous = new
            yield heading
