"""Checks that a Word document's cross-references and contents say what is now so."""

from collections.abc import Iterator

from functions.documents.findings import Fault, Finding, Version
from functions.documents.word.fields.text import is_alike, plain
from functions.documents.word.references.contents import Contents, contents_of
from functions.documents.word.references.contents_update import Differences
from functions.documents.word.references.document import Document, Reference
from functions.documents.word.references.renumbered import StaleReferences
from functions.documents.word.references.results import COUNTERS, CROSS_REFERENCES, Results
from functions.documents.word.references.typed import has_typed_references
from functions.documents.word.references.versions import Versions
from ontology.errors import brief

_MEND = "Call update_references(file)."
_STALE_NUMBER = Fault(
    "warning", f"The field {{subject}} shows {{shown}}, and should show {{right}}. {_MEND}"
)
_STALE_ENTRY = Fault("warning", f"The contents say {{said}} for the heading {{right}}. {_MEND}")
_MISSING_ENTRY = Fault("warning", f"The contents have no entry for {{subject}}. {_MEND}")
_SURPLUS_ENTRY = Fault(
    "warning", f"The contents list {{subject}}, which is no longer at that place. {_MEND}"
)
_STALE_TYPED = Fault(
    "warning",
    "The text still refers to {subject} by its earlier number. Call update_references(file, "
    "before=original).",
)
_RETYPED = Fault(
    "warning",
    "The text referred to {subject}, and now says {says}. The helpers renumber typed references "
    "themselves, so it may have been renumbered twice.",
)


def check_references(version: Version) -> Iterator[Finding]:
    """Find numbers and entries that are out of date, and typed references that an edit left so."""
    document = Document(version.package)
    results = Results(document)
    for each in document.references:
        if _gives_a_number(each) and not each.story.is_copy(each.paragraph):
            shown, right = plain(each.shown), results.of(each)
            if shown and right and not any(is_alike(shown, way) for way in right):
                name = f"{each.code.kind} {each.code.subject}"
                details = {"shown": brief(shown), "right": brief(right[0])}
                yield _STALE_NUMBER.at(each.story.part, each.paragraph, name, **details)
    for contents in contents_of(document):
        yield from _check_contents(contents)
    if version.other and not version.is_old and version.is_changed(version.package.main):
        yield from _check_typed(Document(version.other), document)


def _gives_a_number(reference: Reference) -> bool:
    """Return whether Word updates a field to a number. `check_fields` judges quoted text."""
    code = reference.code
    is_number = code.kind in (*COUNTERS, *CROSS_REFERENCES) and not code.quotes_a_bookmark
    return is_number and not reference.field.is_locked


def _check_contents(contents: Contents) -> Iterator[Finding]:
    differences, part = Differences(contents), contents.document.body.part
    for entry, shown, wanted in differences.relabellings:
        said = brief(plain(entry.text))
        yield _STALE_ENTRY.at(
            part, entry.paragraph, shown.title, said=said, right=brief(str(wanted))
        )
    for entry in differences.surplus:
        yield _SURPLUS_ENTRY.at(part, entry.paragraph, brief(plain(entry.text)))
    for heading in differences.missing:
        yield _MISSING_ENTRY.at(part, heading, brief(contents.label_of(heading).title))


def _check_typed(old: Document, new: Document) -> Iterator[Finding]:
    if not has_typed_references("".join(new.body.root.itertext("{*}t"))):
        return
    # Where pending paragraphs were settled, nothing tells which numbering the typist had in mind.
    if _pending_paragraphs(old) > _pending_paragraphs(new):
        return
    for each in StaleReferences(Versions(old, new, {})):
        fault = {"certain": _STALE_TYPED, "retyped": _RETYPED}.get(each.status)
        if fault and not each.story.is_copy(each.paragraph):
            yield fault.at(each.story.part, each.paragraph, str(each), says=each.typed.number)


def _pending_paragraphs(document: Document) -> int:
    marks = document.body.root.iter("{*}ins", "{*}del", "{*}moveFrom", "{*}moveTo")
    return sum(len(each) == 0 for each in marks)
