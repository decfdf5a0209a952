"""Fills the merge fields of a Word mail-merge template, and leaves plain text in their place."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from functions.documents.editing.copying import drop_unused, relationships_in_use
from functions.documents.editing.notes import Provisional, Routine
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, remove, tag_of, word_attribute
from functions.documents.paragraphs.editor import listed_places
from functions.documents.paragraphs.paragraph import is_deleted, text_of
from functions.documents.paragraphs.story import Story
from functions.documents.stories import stories_of
from functions.documents.templates.jinja import Context, explaining
from functions.documents.templates.merge_values import merged
from functions.documents.word.editing.editor import DocumentEditor, fields_by_story
from functions.documents.word.fields.editing import unlink
from functions.documents.word.fields.field import Field
from functions.documents.word.fields.result import write_result
from ontology.errors import InvalidValue, counted, listing

_NEED_WORD = {
    *("ADDRESSBLOCK", "GREETINGLINE", "MERGEBARCODE", "MERGEREC", "MERGESEQ"),
    *("NEXT", "NEXTIF", "SKIPIF"),
}
"""The other fields of a mail merge, which only Word can work out."""
_MOST_LISTED = 30


def fill_merge_fields(package: Package, context: Context) -> list[str]:
    """Fill each merge field whose name is in the context, and return notes on the others."""
    merge = _Merge(package, context)
    for story in package.view(stories_of):
        merge.fill(story)
    if merge.count:
        _detach_data_source(package)
        package.forget_views()
    return list(merge.notes())


class _Merge:
    """Fills merge fields from one context, and remembers what it could not fill."""

    def __init__(self, package: Package, context: Context) -> None:
        self._package, self._context = package, context
        self._editor = DocumentEditor(package)
        self._keys: dict[str, list[str]] = defaultdict(list)
        for key in (each for each in context if isinstance(each, str)):
            self._keys[_folded(key)].append(key)
        self.count = 0
        self._missing: list[str] = []
        self._unapplied: list[str] = []
        self._left_to_word: list[str] = []

    def fill(self, story: Story) -> None:
        outer, emptied = None, []
        for field in self._package.view(fields_by_story)[story.part].all:
            if field.end is None or is_deleted(field.start):
                continue
            if not field.is_in_code:
                outer = field
            if field.kind in _NEED_WORD or (field.kind == "MERGEFIELD" and field.is_in_code):
                self._left_to_word.append(_label(story, outer or field))
            elif field.kind == "MERGEFIELD":
                paragraph = ancestor_of(field.start, "p")
                if self._fill_field(story, field) == "" and paragraph is not None:
                    emptied.append(paragraph)
        if emptied and not _settings(self._package, "mailMerge/{*}doNotSuppressBlankLines"):
            for paragraph in filter(_is_blank_line, dict.fromkeys(emptied)):
                remove(paragraph)

    def notes(self) -> Iterator[str]:
        if self.count:
            yield Routine(f"Filled {counted(self.count, 'merge field')}.")
            yield from self._editor.finish()
        if names := list(dict.fromkeys(self._missing)):
            given = listing(sorted(map(str, self._context)), _MOST_LISTED) or "nothing"
            yield Provisional(
                f"These merge fields are not filled: {listing(names, _MOST_LISTED)}. The context "
                f"has: {given}. Pass fill a value for each, or None to leave it blank.",
                partial(_has_merge_field, set(names)),
            )
        if places := listed_places(self._unapplied):
            yield (
                f"These switches were not applied, so the values are as given: {places}. Give a "
                "number for \\# and a date for \\@, or else the text as it should read."
            )
        if places := listed_places(self._left_to_word):
            yield (
                f"These fields of a mail merge cannot be worked out, and show what they showed in "
                f"the template: {places}. Give their paragraphs new text with set_text, in which "
                "tags such as {% if %} and {% for %} can do their work, and then call fill."
            )

    def _fill_field(self, story: Story, field: Field) -> str | None:
        """Replace a field by its value, and return that text. Return None if it has no value."""
        name = field.code.subject
        if (key := self._key_for(name)) is None:
            self._missing.append(name)
            return None
        with explaining(f"the merge field {name!r}", self._context):
            text, unapplied = merged(self._context[key], field.code, self._locale_of(field))
        self._unapplied += [f"{each} of {name!r}" for each in unapplied]
        self._package.changed(story.part)
        for control in field.start.iterancestors("{*}sdtContent"):
            self._editor.record(story, control)
        self.count += not story.is_copy(field.start)
        write_result(field, text)
        unlink(field)
        return text

    def _key_for(self, name: str) -> str | None:
        if name in self._context:
            return name
        keys = self._keys.get(_folded(name), [])
        if len(keys) > 1:
            raise InvalidValue(
                f"The merge field {name!r} could be any of {listing(keys)}. Spell one key exactly "
                "as the field is spelled."
            )
        return next(iter(keys), None)

    def _locale_of(self, field: Field) -> str:
        """Return the language of a field's run, or else the document's."""
        run = field.start if field.is_simple else ancestor_of(field.start, "r")
        own = [] if run is None else run.findall(".//{*}rPr/{*}lang")
        styles = map(self._package.xml, self._package.related(self._package.main, "styles"))
        defaults = [x for each in styles for x in each.iterfind("{*}docDefaults/*/*/{*}lang")]
        return next(filter(None, map(word_attribute, [*own, *defaults])), "en")


def _folded(name: str) -> str:
    """Word names a field after its column, with an underscore for each space."""
    return re.sub(r"[\s_]", "", name).casefold()


def _label(story: Story, field: Field) -> str:
    return f"{field.kind} at {story.address_of(field.start)}"


def _is_blank_line(paragraph: Element) -> bool:
    """Return whether a paragraph holds nothing and may go, as Word drops a blank address line."""
    content = {tag_of(x) for each in paragraph if tag_of(each) != "pPr" for x in (each, *each)}
    is_empty = content <= {"r", "rPr", "t", "proofErr"} and not text_of(paragraph).strip()
    beside = (paragraph.getnext(), paragraph.getprevious())
    following, previous = ("" if each is None else tag_of(each) for each in beside)
    is_spare = following == "p" or previous == "p"
    return is_empty and is_spare and paragraph.find("{*}pPr/{*}sectPr") is None


def _has_merge_field(names: set[str], package: Package) -> bool:
    fields = (x for each in package.view(fields_by_story).values() for x in each.all)
    return any(each.kind == "MERGEFIELD" and each.code.subject in names for each in fields)


def _settings(package: Package, path: str) -> list[Element]:
    parts = package.related(package.main, "settings")
    return [each for part in parts for each in package.xml(part).iterfind(f"{{*}}{path}")]


def _detach_data_source(package: Package) -> None:
    """Make it an ordinary document, for which Word does not ask to run a query."""
    for part in package.related(package.main, "settings"):
        if package.xml(part).find("{*}mailMerge") is not None:
            used = relationships_in_use(package, part)
            for each in package.changed(part).findall("{*}mailMerge"):
                remove(each)
            drop_unused(package, part, used)
