"""Gathers marks into what a person calls one change, and gives each change an id."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, tag_of, word_attribute
from functions.documents.paragraphs.story import Story
from functions.documents.word.revisions.marked_text import MarkedText
from functions.documents.word.revisions.marks import marked_stories, marks_in
from functions.documents.word.revisions.spans import Kind, Span

_KINDS_BY_PRECEDENCE: tuple[Kind, ...] = ("move", "insertion", "deletion", "merge", "format")


@dataclass(eq=False)
class Change:
    """The spans of one change, in reading order."""

    spans: list[Span]
    id: str

    @cached_property
    def kind(self) -> Kind:
        return min((each.kind for each in self.spans), key=_KINDS_BY_PRECEDENCE.index)

    @cached_property
    def own_spans(self) -> list[Span]:
        """Its spans without the changes of format that only came with it."""
        return [each for each in self.spans if each.kind == self.kind]

    @cached_property
    def author(self) -> str:
        return next(filter(None, (each.author for each in self.own_spans)), "")

    @cached_property
    def extent(self) -> tuple[int, int]:
        """The start and the end of its first stretch of text."""
        return stretches_of(self.own_spans)[0]


class Changes:
    """A document's tracked changes, in reading order. This is a `Package.view`."""

    def __init__(self, package: Package) -> None:
        spans = package.view(MarkedText).spans if marked_stories(package) else []
        self._fingerprints = _fingerprints(spans)
        changes = (Change(each, self._id_for(each[0], each[-1])) for each in _grouped(spans))
        self.all = sorted(changes, key=_reading_order)
        self._by_id = {each.id: each for each in self.all}

    def find(self, id: str) -> Change | None:
        """Return the change with this id, even if it has since come to touch another like it."""
        if id in self._by_id:
            return self._by_id[id]
        for change in self.all:
            for index, span in enumerate(change.spans):
                if _number_of(span) == id.rpartition("-")[0]:
                    rest = change.spans[index:]
                    ids = [self._id_for(span, last) for last in rest]
                    if id in ids:
                        return Change(rest[: ids.index(id) + 1], id)
        return None

    @cached_property
    def partners(self) -> dict[str, str]:
        """For the deletion and the insertion that make a replacement, the id of the other."""
        partners: dict[str, str] = {}
        ends: dict[tuple[int, str], Change] = {}
        for change in self.all:
            if change.kind in ("insertion", "deletion"):
                start, end = change.extent
                earlier = ends.get((start, change.author))
                if earlier and earlier.kind != change.kind and earlier.id not in partners:
                    partners |= {earlier.id: change.id, change.id: earlier.id}
                ends[end, change.author] = change
        return partners

    def _id_for(self, first: Span, last: Span) -> str:
        """Return the id of the change that runs from one span to another.

        Word's own number is not enough, since a later edit may give it to another change.
        """
        digest = sha256((self._fingerprints[first] + self._fingerprints[last]).encode())
        return f"{_number_of(first)}-{digest.hexdigest()[:5]}"


def marks_by_story(changes: Iterable[Change]) -> dict[Story, list[Element]]:
    """Return the marks of some changes, as `settle` takes them."""
    found: dict[Story, set[Element]] = defaultdict(set)
    for span in (span for change in changes for span in change.spans):
        found[span.story].update(span.marks)
    return {story: [x for x in marks_in(story.root) if x in own] for story, own in found.items()}


def stretches_of(spans: Iterable[Span]) -> list[tuple[int, int]]:
    """Return the start and the end of each stretch of text that some ordered spans cover."""
    stretches: list[tuple[int, int]] = []
    for span in spans:
        if stretches and span.start <= stretches[-1][1]:
            stretches[-1] = stretches[-1][0], max(span.end, stretches[-1][1])
        else:
            stretches.append((span.start, span.end))
    return stretches


def text_in(element: Element) -> str:
    """Return the characters in an element, with those that a tracked change deletes."""
    return "".join(each.text or "" for each in element.iter("{*}t", "{*}delText"))


def _reading_order(change: Change) -> tuple[object, ...]:
    return change.extent[0], -change.extent[1], _KINDS_BY_PRECEDENCE.index(change.kind)


def _number_of(span: Span) -> str:
    return (word_attribute(span.mark, "id") or "0")[:10]


def _fingerprints(spans: list[Span]) -> dict[Span, str]:
    """Return a text that tells each mark from all others, and that settling the others keeps.

    Marks that are exactly alike are numbered out of their count, so settling one renames them all.
    """
    texts = {x: repr((x.story.part, x.mark.tag, x.mark.values(), text_in(x.mark))) for x in spans}
    counts, seen = Counter(texts.values()), Counter[str]()
    for span, text in texts.items():
        seen[text] += 1
        texts[span] = f"{text} {seen[text]} of {counts[text]}"
    return texts


def _grouped(spans: list[Span]) -> list[list[Span]]:
    leaders = {span: span for span in spans}

    def leader_of(span: Span) -> Span:
        while leaders[span] is not span:
            leaders[span] = leaders[leaders[span]]
            span = leaders[span]
        return span

    for one, other in _related(spans):
        leaders[leader_of(other)] = leader_of(one)
    groups: dict[Span, list[Span]] = defaultdict(list)
    for span in spans:
        groups[leader_of(span)].append(span)
    return list(groups.values())


def _related(spans: list[Span]) -> Iterator[tuple[Span, Span]]:
    """Yield pairs of spans that belong to one change."""
    content = [each for each in spans if each.kind != "format"]
    formats = [each for each in spans if each.kind == "format"]
    holders = _holders(formats, content)
    yield from ((holder, span) for span, holder in holders.items())
    loose = [each for each in formats if each not in holders]
    yield from _touching(content)
    yield from _touching([each for each in loose if each.table is None])
    yield from _in_one_table([each for each in (*content, *loose) if each.table is not None])
    first: dict[Hashable, Span] = {}
    yield from ((first.setdefault(tie, span), span) for span in spans for tie in span.ties)


def _touching(spans: list[Span]) -> Iterator[tuple[Span, Span]]:
    """Pair each span with an earlier one of its kind and author that it touches."""
    furthest: dict[object, Span] = {}
    for span in spans:
        key = span.author, span.mark.tag if span.kind == "format" else span.kind, span.adds
        earlier = furthest.get(key)
        if earlier and span.start <= earlier.end and not (span.kind == "move" and span.ties):
            yield earlier, span
        if earlier is None or span.end >= earlier.end:
            furthest[key] = span


def _holders(formats: list[Span], content: list[Span]) -> dict[Span, Span]:
    """For each change of format within text that its author adds or removes, return that span."""
    groups: dict[tuple[str, Kind], list[Span]] = defaultdict(list)
    for span in content:
        if span.adds or span.removes:
            groups[span.author, span.kind].append(span)
    covered = {key: stretches_of(spans) for key, spans in groups.items()}
    by_mark = {each.mark: each for each in content}
    holders = {}
    for span in formats:
        around = (by_mark[each] for each in span.mark.iterancestors() if each in by_mark)
        if holder := next((each for each in around if each.author == span.author), None):
            holders[span] = holder
        for key in ((span.author, kind) for kind in _KINDS_BY_PRECEDENCE):
            index = bisect_right(covered.get(key, []), span.start, key=lambda x: x[0])
            if index and span.start < span.end <= covered[key][index - 1][1]:
                nearest = bisect_right(groups[key], span.start, key=lambda x: x.start)
                holders.setdefault(span, groups[key][nearest - 1])
    return holders


def _in_one_table(spans: list[Span]) -> Iterator[tuple[Span, Span]]:
    """Pair one author's changes to a table's layout, whose widths, spans and grid go together.

    The spans that change cells come first. A change of the grid names no author.
    """
    first: dict[object, Span] = {}
    for span in sorted(spans, key=lambda each: tag_of(each.mark) == "tblGridChange"):
        keys = [(span.table, span.author, span.kind), (span.table, span.author), span.table]
        same_kind, same_author, same_table = (first.setdefault(key, span) for key in keys)
        if tag_of(span.mark) == "tblGridChange":
            yield same_table, span
        else:
            yield (same_author if span.kind == "format" else same_kind), span
