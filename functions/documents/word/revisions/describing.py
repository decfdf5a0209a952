"""Puts a tracked change into words."""

from functions.documents.addresses import Address, Named
from functions.documents.compare import phrases
from functions.documents.compare.nodes import Node
from functions.documents.compare.units import excerpt
from functions.documents.compare.versions import Version
from functions.documents.opc.package import Package
from functions.documents.opc.xml import ancestor_of, parent_of, tag_of, word_attribute
from functions.documents.word.comparing.meaningless import MEANINGLESS
from functions.documents.word.comparing.vocabulary import VOCABULARY
from functions.documents.word.revisions.changes import Change, stretches_of
from functions.documents.word.revisions.marked_text import MarkedText
from functions.documents.word.revisions.marks import Subject
from functions.documents.word.revisions.properties import current_and_former
from functions.documents.word.revisions.spans import Span
from ontology.errors import counted

_COUNTED: dict[Subject, str] = {"row": "row", "cell": "cell", "merge": "cell"}
_NAMED: dict[Subject, str] = {"control": "a content control", "equation": "part of an equation"}


def address_of(span: Span) -> Address:
    """Return the address of a span's paragraph, row, table or style."""
    if (style := ancestor_of(span.mark, "style")) is not None:
        name = word_attribute(style.find("{*}name")) or word_attribute(style, "styleId") or ""
        return span.story.address.inner(Named("style", name))
    return span.story.address_of(span.mark)


class Describer:
    """Describes the changes of one document. This is a `Package.view`."""

    def __init__(self, package: Package) -> None:
        self._text = package.view(MarkedText)
        self._version = Version(package, MEANINGLESS | VOCABULARY)

    def address(self, change: Change) -> Address:
        """Return where a change starts. For a move, that is where the text was."""
        return address_of(self._main_spans(change)[0])

    def text(self, change: Change) -> str:
        """Return the text that a change inserts, deletes, moves or formats."""
        texts = (self._text.readable(*each) for each in stretches_of(self._main_spans(change)))
        return " ... ".join(dict.fromkeys(filter(None, texts)))

    def phrase(self, change: Change) -> str:
        """Return all that a change does, as in "Ann's deletion of '30'"."""
        noun = "formatting" if change.kind == "format" else change.kind
        whose = f"{change.author}'s" if change.author else "the"
        arrivals = [each for each in change.spans if each.adds and each.subject != "control"]
        to = f"to {address_of(arrivals[0])}" if change.kind == "move" and arrivals else ""
        what = _of([*self.things(change), *self._quoted(change)])
        return " ".join(filter(None, [whose, noun, what, to, self._details(change)]))

    def summary(self, change: Change) -> str:
        """Return what a change does that its text, shown in place, would not tell."""
        quoted = self._quoted(change) if change.kind == "format" else []
        return " ".join(filter(None, [_of([*self.things(change), *quoted]), self._details(change)]))

    def things(self, change: Change) -> list[str]:
        """Return what a change adds or removes besides text, such as "2 rows"."""
        if change.kind == "format":
            first = change.spans[0]
            is_section = tag_of(first.mark) == "sectPrChange"
            return ["a section"] if is_section else [] if first.table is None else ["a table"]
        subjects = [each.subject for each in self._main_spans(change)]
        numbers = [counted(n, noun) for x, noun in _COUNTED.items() if (n := subjects.count(x))]
        return [*numbers, *(name for subject, name in _NAMED.items() if subject in subjects)]

    def _details(self, change: Change) -> str:
        """Return the formats that a change sets, and the codes of its fields."""
        formats = (self._format(each) for each in change.spans if each.kind == "format")
        codes = (_field_code(each) for each in self._main_spans(change))
        details = "; ".join(dict.fromkeys(filter(None, (*formats, *codes))))
        return details and f"({details})"

    def _main_spans(self, change: Change) -> list[Span]:
        spans = change.own_spans
        if change.kind == "move":
            spans = [each for each in change.spans if each.subject != "range"]
            spans = [each for each in spans if each.removes] or spans
            has_text = any(each.subject != "control" for each in spans)
            spans = [each for each in spans if each.subject != "control" or not has_text]
        return spans or change.spans

    def _quoted(self, change: Change) -> list[str]:
        text = self.text(change)
        only_says_where = change.kind in ("format", "merge")
        if not text or (only_says_where and self.things(change)):
            return []
        if text == "\n":
            return ["a paragraph mark" if self._is_paragraph_mark(change) else "a line break"]
        return [excerpt(text) if only_says_where else repr(text)]

    def _is_paragraph_mark(self, change: Change) -> bool:
        return all(each.subject != "content" for each in change.spans if each.start < each.end)

    def _format(self, span: Span) -> str:
        if span.subject == "numbering":
            original = word_attribute(span.mark, "original")
            return "numbering added" if tag_of(span.mark) == "ins" else f"number was {original!r}"
        if span.subject != "properties":
            return ""
        source = self._version.root(span.story.part, parent_of(span.mark)).source
        now, was = (
            [phrases.describe(Node(each, source)) for each in side]
            for side in current_and_former(span.mark)
        )
        added, removed = [x for x in now if x not in was], [x for x in was if x not in now]
        return ", ".join([*added, *(f"was {each}" for each in removed)])


def _of(things: list[str]) -> str:
    return f"of {' with '.join(things)}" if things else ""


def _field_code(span: Span) -> str:
    nodes = span.mark.iter("{*}instrText", "{*}delInstrText")
    code = "".join(each.text or "" for each in nodes).strip()
    return code and f"field {code!r}"
