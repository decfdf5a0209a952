"""`compare_documents`: the diff of two Word documents."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from functions.documents.addresses import WHOLE_FILE
from functions.documents.compare import phrases
from functions.documents.compare.changes import Alert
from functions.documents.compare.comparison import CompareEmbedded, Comparison
from functions.documents.compare.markup import Markup, Term
from functions.documents.compare.nodes import Node
from functions.documents.compare.package_markup import PACKAGE
from functions.documents.compare.pairs import Pair
from functions.documents.compare.report import Feature, Line
from functions.documents.compare.units import excerpt
from functions.documents.compare.versions import Version
from functions.documents.drawing.comparing.markup import DRAWING
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, tag_of, word_attribute
from functions.documents.paragraphs.comparing.blocks import align_blocks
from functions.documents.paragraphs.comparing.tables import TableComparer
from functions.documents.paragraphs.story import Story
from functions.documents.stories import stories_of
from functions.documents.word.comparing.comments import comments_apart, unresolved
from functions.documents.word.comparing.cross_references import ends_passed_on
from functions.documents.word.comparing.meaningless import COMMENT_PARAGRAPH, MEANINGLESS
from functions.documents.word.comparing.new_revisions import outcomes_of_new_revisions
from functions.documents.word.comparing.objects import OBJECTS
from functions.documents.word.comparing.reviews import Review, possible_reviews
from functions.documents.word.comparing.sections import SECTIONS, claim_inherited
from functions.documents.word.comparing.text import WordTextComparer
from functions.documents.word.comparing.tracking import (
    PROPERTIES,
    PropertyComparer,
    setting_of,
    tracking_alerts,
)
from functions.documents.word.comparing.vocabulary import VOCABULARY
from functions.documents.word.forms.comparing import filled_like
from functions.documents.word.parts import part_of, style_id

_BLOCK_CONTAINERS = """
    w:body w:hdr w:ftr w:tc w:txbxContent w:docPartBody
    w:footnotes w:footnote w:endnotes w:endnote w:comments w:comment
"""
_NOTE_PARTS = {"footnotes": "footnote", "endnotes": "endnote", "comments": "comment"}
_IN_PLAIN_SEPARATORS = {
    "footnote",
    "p",
    "pPr",
    "spacing",
    "r",
    "separator",
    "continuationSeparator",
}


def compare_documents(old: Package, new: Package, embedded: CompareEmbedded) -> Comparison:
    """Compare two Word documents. New tracked changes read as the edits that they propose."""
    comparison = _with_new_revisions(old, new, embedded) or _with_reviews(old, new, embedded, {})
    comparison.report.alerts += tracking_alerts(old, new, comparison.report)
    return comparison


def _with_new_revisions(old: Package, new: Package, embedded: CompareEmbedded) -> Comparison | None:
    if (outcomes := outcomes_of_new_revisions(old, new)) is None:
        return None
    rejected, accepted, stories, filled = outcomes
    proposed = _compare(rejected, accepted, embedded, stories)
    if not (tracked := proposed.report.changes()) and not filled:
        return None
    comparison = _with_reviews(old, rejected, embedded, stories)
    for line in comparison.report.lines:
        if line.change.label in filled and not line.change.location.has("comments"):
            line.change = replace(line.change, is_tracked=True)
    comparison.report.lines[:0] = (Line(replace(each, is_tracked=True)) for each in tracked)
    comparison.report.alerts += proposed.report.alerts
    return comparison


def _with_reviews(
    old: Package, new: Package, embedded: CompareEmbedded, stories: Mapping[Element, Story]
) -> Comparison:
    """Compare two documents so that tracked changes which were settled read as just that."""
    tried: list[tuple[Comparison, Review]] = []
    for review in possible_reviews(old, new):
        tried.append((comparison := _compare(review.result, new, embedded, stories), review))
        if not comparison.report.lines:
            break
    comparison, review = min(tried, key=lambda each: len(each[0].report.lines))
    comparison.report.lines[:0] = map(Line, review.changes)
    return comparison


def _compare(
    old: Package, new: Package, embedded: CompareEmbedded, stories: Mapping[Element, Story]
) -> Comparison:
    properties = PropertyComparer()
    old, filled = filled_like(old, new)
    (old, reopened), (new, resolved) = unresolved(old, new), unresolved(new, old, is_new=True)
    (old, removed), (new, added) = comments_apart(old, new)
    comparers = _comparers(properties, WordTextComparer(ignored=ends_passed_on(old, new)))
    markup = PACKAGE | DRAWING | MEANINGLESS | VOCABULARY | OBJECTS | SECTIONS | comparers
    if _gains_only_separators(old, new):
        markup |= Markup(ignored_parts={"footnotes"})
    if style_id(old, "footnote reference") is None:
        markup |= Markup(ignored_if={"w:style": _only_raises_footnote_numbers})
    comparison = Comparison(old, new, markup, embedded)
    for change in filled:
        comparison.report.add(change)
    for version in (comparison.old, comparison.new):
        version.stories = stories
        _name_ranges(version)
        for glossary in version.package.related(version.package.main, "glossaryDocument"):
            version.unaliased |= version.owned_by(glossary)
    for type, noun in _NOTE_PARTS.items():
        _pair_notes(comparison, type, noun)
    comparison.run()
    properties.report_settled(comparison)
    comparison.report.lines += map(Line, [*removed, *added, *resolved, *reopened])
    comparison.report.losses.update([Feature.named("comment")] * (len(removed) - len(added)))
    comparison.report.alerts += _protection_alerts(old, new)
    return comparison


def _comparers(properties: PropertyComparer, text: WordTextComparer) -> Markup:
    tables = TableComparer(text, "w")

    def describe_control(control: Node) -> str:
        if settings := control.copy().find("w:sdtPr"):
            settings.claim("w:id", "w:placeholder")  # They are only Word's own numbers.
        content = text.summary(control)
        details = [phrases.describe(settings) if settings else "", content and repr(content)]
        return phrases.labelled("content control", details)

    def compare_controlled(pair: Pair) -> None:
        if pair.old.find("w:tr") or pair.new.find("w:tr"):
            tables.compare_row_lists(pair, pair.old.claim(), pair.new.claim())
        elif pair.old.find("w:tc") or pair.new.find("w:tc"):
            tables.compare_rows(pair)
        else:
            text.compare_blocks(pair)

    def compare_sections(pair: Pair) -> None:
        claim_inherited(pair)
        properties.compare(pair)

    return Markup(
        terms={
            "w:sdt": Term("content control", describe=describe_control),
            "w:tbl": Term("table", describe=tables.describe_table),
            "w:txbxContent": Term("text", describe=lambda node: f"text {text.summary(node)!r}"),
        },
        comparers={
            **dict.fromkeys(_BLOCK_CONTAINERS.split(), text.compare_blocks),
            **dict.fromkeys(PROPERTIES, properties.compare),
            "w:sectPr": compare_sections,
            "w:sdtContent": compare_controlled,
            "w:p": text.compare_paragraphs,
            "w:tbl": tables.compare_tables,
            "w:tr": tables.compare_rows,
        },
    )


def _name_ranges(version: Version) -> None:
    """Let bookmarks and moves go by their names, since Word renumbers their ids at will."""
    starts = {"bookmarkStart": "bookmark", "moveFromRangeStart": "move", "moveToRangeStart": "move"}
    for story in version.package.view(stories_of):
        for tag, table in starts.items():
            for each in story.root.iter(f"{{*}}{tag}"):
                id, name = word_attribute(each, "id"), word_attribute(each, "name")
                version.aliases[table][id or ""] = name or ""


def _pair_notes(comparison: Comparison, type: str, noun: str) -> None:
    """Pair notes or comments by their text, and give the ids of each pair one name."""

    def notes(version: Version) -> list[Node]:
        parts = version.package.related(version.package.main, type)
        found = [note for part in parts[:1] for note in version.root(part).claim(f"w:{noun}")]
        for note in found:
            note.claim_attribute("id")
        return found

    names: set[str] = set()
    for number, each in enumerate(align_blocks(notes(comparison.old), notes(comparison.new)), 1):
        if note := each.new or each.old:
            name = excerpt(_characters_in(note))
            if author := word_attribute(note.element, "author"):
                name += f" by {author}"
            names.add(name := f"{name} ({number})" if name in names else name)
            for either in filter(None, (each.old, each.new)):
                _name_note(either, noun, name)


def _gains_only_separators(old: Package, new: Package) -> bool:
    """Return whether there is a new part for footnotes, with only the usual lines above them."""
    if (part := part_of(new, "footnotes")) is None or part_of(old, "footnotes"):
        return False
    tags = {tag_of(each) for each in new.xml(part).iterdescendants("{*}*")}
    return tags <= _IN_PLAIN_SEPARATORS and not new.relationships(part)


def _only_raises_footnote_numbers(style: Node) -> bool:
    """Return whether a style is the plain one that comes with a document's first footnote."""
    settings = [(tag_of(x), word_attribute(x)) for x in style.element.iterdescendants("{*}*")]
    usual = [("name", "footnote reference"), ("rPr", None), ("vertAlign", "superscript")]
    return settings == usual and word_attribute(style.element, "default") is None


def _name_note(note: Node, noun: str, name: str) -> None:
    aliases = note.source.version.aliases
    aliases[noun][word_attribute(note.element, "id") or ""] = name
    if noun == "comment":
        for id in note.element.xpath("*/@*[local-name() = 'paraId']"):
            aliases[COMMENT_PARAGRAPH][str(id)] = name


def _characters_in(note: Node) -> str:
    """Return a note's text, even if a tracked change deletes it."""
    return "".join(each.text or "" for each in note.element.iter("{*}t", "{*}delText")).strip()


def _protection_alerts(old: Package, new: Package) -> Iterator[Alert]:
    for tag in ("documentProtection", "writeProtection"):
        had, has = setting_of(old, tag), setting_of(new, tag)
        if had != has:
            what = "added" if had is None else "removed" if has is None else "changed"
            yield Alert(WHOLE_FILE, f"The document's protection is {what}.")
