"""`replace`: only the matched characters change."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from copy import deepcopy

from functions.documents.errors import CannotEdit, NoMatch
from functions.documents.files import Edited, File
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, qualified
from functions.documents.opening import Edit, open_package
from functions.documents.paragraphs.paragraph import pieces_of
from functions.documents.paragraphs.runs import (
    NOT_IN_XML,
    Reviser,
    format_of,
    holds_text,
    overwrite,
    spans_in,
)
from functions.documents.run_context import current_run_context
from functions.documents.searching import addressed_texts, nearest, pattern_for
from functions.documents.stories import paragraphs_of, stories_of
from functions.documents.workbook.editing import BookEditor
from ontology.errors import InvalidValue, brief, counted, listing


def replace(file: File, replacements: Mapping[str, str], track: bool = False) -> Edited:
    """Replace each text everywhere, all in one pass. Raises `NoMatch` if one is nowhere.

    With `track`, a document gets revisions in the acting user's name.
    """
    edit, replacer = Edit(file), _Replacer(replacements)
    package = edit.package
    if track and package.kind != "document":
        raise CannotEdit(f"Only a Word document can track changes, and this is a {package.kind}.")
    reviser = Reviser(current_run_context.get().user, _ids_in(package)) if track else None
    notes = _in_cells(package, replacer) if package.kind == "workbook" else []
    for passage in [each for each in paragraphs_of(package) if replacer.pattern.search(each.text)]:
        if replacer.apply(
            passage.element, "" if passage.is_copy else str(passage.address), reviser
        ):
            package.changed(passage.story.part)
    _check_all_found(package, file, replacer)
    return edit.result([*replacer.notes(), *notes, *_untouched(package, replacer, track)])


class _Replacer:
    def __init__(self, replacements: Mapping[str, str]) -> None:
        if not isinstance(replacements, Mapping) or not replacements:
            raise InvalidValue(f'replace takes {{"old": "new"}}, not {brief(replacements)}.')
        patterns = {old: pattern_for(old) for old in replacements}
        for new in replacements.values():
            if not isinstance(new, str) or NOT_IN_XML.search(new):
                raise InvalidValue(f"New text is a str with no control codes, not {brief(new)}.")
        self.pairs = sorted(replacements.items(), key=lambda pair: -len(pair[0]))
        self.pattern = re.compile("|".join(f"({patterns[old]})" for old, _ in self.pairs))
        self.counts: Counter[str] = Counter()
        self._mixed: list[str] = []
        self._joined: list[str] = []

    def apply(self, paragraph: Element, address: str, reviser: Reviser | None = None) -> bool:
        """With no address, it is a copy and is not counted. Returns whether it changed."""
        text, is_changed = "".join(piece for _, piece in pieces_of(paragraph)), False
        for match in reversed(list(self.pattern.finditer(text))):
            old, new = self.pairs[(match.lastindex or 1) - 1]
            self.counts[old] += bool(address)
            if new in (old, match[0]):
                continue
            for start, end, words in reversed(_parts(paragraph, *_narrowed(match, old, new), text)):
                spans = spans_in(paragraph, start, end)
                if address and len({format_of(span.node) for span in spans}) > 1:
                    self._mixed.append(address)
                if address and not all(holds_text(span.node) for span in spans):
                    self._joined.append(address)
                (reviser.revise if reviser else overwrite)(spans, words)
            is_changed = True
        return is_changed

    def notes(self) -> Iterator[str]:
        for old, _ in self.pairs:
            yield f"Replaced {brief(old)} {counted(self.counts[old], 'time')}."
        if self._joined:
            yield f"The match at {listing(self._joined)} held a tab or a break, which went with it."
        if self._mixed:
            yield f"The match at {listing(self._mixed)} had several formats, and got its first."


def _narrowed(match: re.Match[str], old: str, new: str) -> tuple[int, int, str]:
    """Words that are given only as context, at either end, keep their own format."""
    found, olds, news = (re.findall(r"\s+|\S+", each) for each in (match[0], old, new))
    start, end = match.span()
    while len(found) > 2 and news[:2] == olds[:2]:
        start += len(found[0] + found[1])
        found, olds, news = found[2:], olds[2:], news[2:]
    while len(found) > 2 and news[-2:] == olds[-2:]:
        end -= len(found[-2] + found[-1])
        found, olds, news = found[:-2], olds[:-2], news[:-2]
    return start, end, "".join(news)


def _parts(
    paragraph: Element, start: int, end: int, new: str, text: str
) -> list[tuple[int, int, str]]:
    """Across a tab or a break, it goes word by word if it can, so that those stay."""
    found, words = list(re.finditer(r"\S+", text[start:end])), new.split()
    is_plain = all(holds_text(span.node) for span in spans_in(paragraph, start, end))
    if is_plain or not found or len(found) != len(words) or re.search(r"[\t\n]", new):
        return [(start, end, new)]
    return [
        (start + x.start(), start + x.end(), word) for x, word in zip(found, words, strict=True)
    ]


def _in_cells(package: Package, replacer: _Replacer) -> list[str]:
    """A shared string is copied into its cell, as other cells may use it."""
    editor, skipped = BookEditor(package), []
    for cell in [each for each in editor.book.all_cells() if replacer.pattern.search(each.text)]:
        if cell.string is None:
            skipped.append(str(cell.address))
        elif replacer.apply(string := deepcopy(cell.string), str(cell.address)):
            editor.put_string(cell.sheet, cell.row, cell.column, string)
    if skipped and not replacer.counts:
        raise CannotEdit(
            f"The match at {listing(skipped)} is a number or a formula. Use set_cells."
        )
    notes = [f"The numbers or formulas at {listing(skipped)} match too, and were left."]
    return editor.finish() + notes * bool(skipped)


def _check_all_found(package: Package, file: File, replacer: _Replacer) -> None:
    for old in (old for old, _ in replacer.pairs if not replacer.counts[old]):
        texts = list(addressed_texts(open_package(file)))
        pattern = re.compile(pattern_for(old))
        if any(pattern.search(text) for _, text in texts):
            continue  # Only inside a longer match.
        if pattern.search("\n".join(text for _, text in texts)):
            raise CannotEdit(
                f"{brief(old)} runs over consecutive paragraphs or cells in {package.label}, and "
                "a match cannot. Give each paragraph's part as a replacement of its own."
            )
        others = " Other texts matched, but all must: pass only those that this file has."
        others *= any(replacer.counts.values())
        raise NoMatch(f"{package.label} has no {brief(old)}. {nearest(old, texts)}{others}")


def _untouched(package: Package, replacer: _Replacer, track: bool) -> Iterator[str]:
    for story in package.view(stories_of):
        values = story.root.iter("{*}v") if story.address.has("chart") else ()
        if any(replacer.pattern.search(each.text or "") for each in values):
            yield f"The data of {story.address} also match, and were left: they come from its workbook."
    for part in package.related(package.main, "settings") if not track else ():
        for flag in package.xml(part).iterfind("{*}trackRevisions"):
            if flag.get(qualified(flag, "val")) not in ("0", "false", "off"):
                yield "The document has Track Changes on, and this is untracked. Pass track=True."


def _ids_in(package: Package) -> Iterator[int]:
    for root in (story.root for story in package.view(stories_of)):
        marks = (each.get(qualified(each, "id"), "") for each in root.iter(qualified(root, "*")))
        yield from (int(mark) for mark in marks if mark.isdigit() and int(mark) < 2**30)
