"""Reports which characters of a paragraph have another format."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from functions.documents.compare.changes import Difference
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair
from functions.documents.compare.report import Feature, Subject
from functions.documents.paragraphs.comparing.content import LINE_BREAK, Content, Span, Stretch

_FORMATTING = Feature("the formatting of {} paragraph", "the formatting of {} paragraphs")
_NO_FORMAT = {"lang", "altLang", "w:lang", "w:noProof"}


def compare_formats(pair: Pair, old: Content, new: Content, common: Sequence[Stretch]) -> None:
    """Report each change of format once, with all the text that it applies to."""
    known: dict[Hashable, list[Difference]] = {}
    spans: dict[Difference, list[Span]] = defaultdict(list)
    for had, span in (*_kept(old, new, common), *_written(old, new, common)):
        key = _digest(had), _digest(span.format)
        if key not in known:
            known[key] = _changes(pair, had, span.format)
        for change in known[key]:
            spans[change].append(span)
    for change, changed in spans.items():
        pair.comparison.report.add_property(change, _subject(new.text, changed))


def voiding(format: Node | None) -> str | None:
    """Return "hidden" or "struck out" if a run's format takes its words out of what is said."""
    if format is None:
        return None
    switched_on = {each.name for each in format.children if each.value() != "0"}
    if "w:vanish" in switched_on:
        return "hidden"
    is_struck = format.value("strike") not in (None, "noStrike")
    return "struck out" if is_struck or switched_on & {"w:strike", "w:dstrike"} else None


def count_lost_formatting(pair: Pair, old: Content, new: Content) -> None:
    """Count a paragraph whose runs or properties were dropped, as assigning `.text` drops them."""
    formats = (span.format for span in old.spans if old.text_in(span).strip())
    had_formats = any(map(_says_something, formats))
    has_formats = pair.new.element.find(".//{*}r/{*}rPr") is not None
    had_properties = _says_something(pair.old.copy().find(f"{pair.old.name}Pr"))
    has_properties = pair.new.element.find("{*}pPr") is not None
    lost_properties = had_properties and not has_properties and not has_formats
    if new.text and ((had_formats and not has_formats) or lost_properties):
        pair.comparison.report.losses[_FORMATTING] += 1


def _kept(
    old: Content, new: Content, common: Sequence[Stretch]
) -> Iterator[tuple[Node | None, Span]]:
    """Yield the spans of text that was there before, each with the format that it had."""
    for old_start, new_start, length in common:
        shift = new_start - old_start
        for had in old.spans_in(old_start, old_start + length):
            for span in new.spans_in(had.start + shift, had.end + shift):
                yield had.format, span


def _written(
    old: Content, new: Content, common: Sequence[Stretch]
) -> Iterator[tuple[Node | None, Span]]:
    """Yield the spans of new text that look neither like what they replace nor like a neighbour.

    A neighbour that is hidden or struck out is no reason to keep quiet about new words that are.
    """
    old_at = new_at = 0
    for old_start, new_start, length in (*common, Stretch(len(old.text), len(new.text), 0)):
        if new_at < new_start:
            near = list(old.spans_in(old_at - 1, old_start + 1))
            replaced = (x for x in old.spans_in(old_at, old_start) if old.text_in(x).strip())
            usual = [x.format for x in (*replaced, *(x for x in near if not voiding(x.format)))]
            for_words = _digests(usual or [None])
            for_spaces = for_words | _digests(each.format for each in near)
            for span in new.spans_in(new_at, new_start):
                expected = for_spaces if new.text_in(span).isspace() else for_words
                if _digest(span.format) not in expected:
                    yield (usual[0] if usual else None), span
        old_at, new_at = old_start + length, new_start + length


def _changes(pair: Pair, old: Node | None, new: Node | None) -> list[Difference]:
    with pair.comparison.report.diverted() as lines:
        pair.compare_child(old and old.copy(), new and new.copy())
    return [each.change for each in lines]


def _subject(text: str, spans: list[Span]) -> Subject:
    pieces, end = [], None
    for span in sorted(spans, key=lambda each: each.start):
        is_apart = end is not None and text[end : span.start].strip()
        pieces.append(" … " if is_apart else text[end : span.start] if end else "")
        pieces.append(text[span.start : span.end])
        end = span.end
    covered = "".join(pieces)
    if covered.strip() == text.strip():
        return whole(text)
    return Subject(covered.replace(LINE_BREAK, "\n"), is_whole=False)


def whole(text: str) -> Subject:
    """Return the subject of a change to all of a paragraph."""
    return Subject(text.replace(LINE_BREAK, "\n"), is_whole=True)


def _digest(format: Node | None) -> Hashable:
    return format and format.digest


def _digests(formats: Iterable[Node | None]) -> set[Hashable]:
    """Return the digests of some formats, both with and without the record of a tracked format."""
    digests = set()
    for format in formats:
        digests.add(_digest(format))
        if format and format.find("w:rPrChange"):
            (plain := format.copy()).claim("w:rPrChange")
            digests.add(None if plain.is_empty else plain.digest)
    return digests


def _says_something(properties: Node | None) -> bool:
    if properties is None:
        return False
    names = (each.name for each in properties.children if not _only_hints_at_script(each))
    return bool({*properties.attributes, *names} - _NO_FORMAT)


def _only_hints_at_script(setting: Node) -> bool:
    """Word adds such a `w:rFonts`, which names no font, to what is typed on some keyboards."""
    return setting.name == "w:rFonts" and all(x.endswith("hint") for x in setting.attributes)
