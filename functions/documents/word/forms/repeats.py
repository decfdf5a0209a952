"""Updates the `REF` fields that repeat what is filled in.

Every edit updates references that show some text. In a form they are blank until it is filled in,
and blank again once it is cleared, which that general update leaves alone.
"""

import re
from collections.abc import Iterator
from datetime import date

from functions.documents.opc.package import Package
from functions.documents.opc.xml import tag_of
from functions.documents.paragraphs.editor import listed_places
from functions.documents.word.editing.dates import DateFormat
from functions.documents.word.forms.field import Value
from functions.documents.word.forms.form import form_of
from functions.documents.word.forms.legacy import LegacyField
from functions.documents.word.forms.numbers import NumberFormat
from functions.documents.word.forms.results import FieldResult, field_results
from functions.documents.word.forms.typing_in import write_line
from functions.documents.word.references.codes import Code
from functions.documents.word.references.document import Document, Reference
from functions.documents.word.references.results import CASES

_Source = tuple[str, Value]
"""The text that a reference repeats, and the value of the legacy field that shows it."""


class Repeats:
    """Make it before a form is filled in, and `update` it after."""

    def __init__(self, package: Package) -> None:
        self._package = package
        document = Document(package)
        self._names = {name for each in document.references for name in _names_in(each.code)}
        self._before = self._sources(document)

    def update(self) -> Iterator[str]:
        """Rewrite the references whose source has changed, and yield a note on those left."""
        document = Document(self._package)
        changed = {
            x: now for x, now in self._sources(document).items() if now != self._before.get(x)
        }
        stale = [x for x in document.references if changed.keys() & _names_in(x.code)]
        stories = dict.fromkeys(each.story for each in stale)
        results = {key: x for story in stories for key, x in field_results(story.root).items()}
        left = []
        for each in (x for x in stale if not x.is_locked):
            source = changed.get(each.code.bookmark or "")
            text = source and _shown(each.code, *source)
            if text is None or not _rewrite(each, results.get(each.field.start), text):
                left.append(f"{each.story.address_of(each.paragraph)} ({each.code.kind})")
        if left:
            yield (
                f"The field at {listed_places(left)} depends on what was filled in, and keeps its "
                "old result until Word updates fields."
            )

    def _sources(self, document: Document) -> dict[str, _Source]:
        """Return what each bookmark that some field names holds, by its name in lower case."""
        marked = self._names & document.bookmarks.keys()
        sources: dict[str, _Source] = {x: (document.bookmarks[x].text, None) for x in marked}
        for name, (_, field, _) in self._package.view(form_of).items():
            if isinstance(field, LegacyField) and name.casefold() in marked:
                text = field.value if field.kind == "drop-down list" else field.result.text
                sources[name.casefold()] = str(text or ""), field.value
        return sources


def _names_in(code: Code) -> set[str]:
    """Return the words of a field's code that may be bookmarks whose text it uses."""
    if code.kind == "REF":
        return (
            set() if code.asks_for_a_number or "p" in code.switches else {code.subject.casefold()}
        )
    if code.kind == "IF" or code.kind.startswith("="):
        return set(re.findall(r"\w+", f"{code.kind} {code.subject}".casefold()))
    is_bare_name = not code.subject and "@" not in code.switches  # Word lets `REF` be left out.
    return {code.kind.casefold()} if is_bare_name else set()


def _shown(code: Code, text: str, value: Value) -> str | None:
    """Return a text as a reference's switches show it, or None if that is not known."""
    if "@" in code.switches and isinstance(value, date):
        text = DateFormat(code.switches["@"]).show(value)
    elif "#" in code.switches and isinstance(value, int | float):
        text = NumberFormat(code.switches["#"]).show(value)
    elif text.strip() and code.switches.keys() & {"@", "#"}:
        return None
    for name in code.formats:
        if name.lower() not in CASES:
            return None
        text = CASES[name.lower()](text)
    return text


def _rewrite(reference: Reference, result: FieldResult | None, text: str) -> bool:
    """Replace a reference's result. Return False if it is part of another field's code."""
    if result is not None and any(tag_of(each) == "instrText" for each in result.nodes):
        return False
    reference.story.package.changed(reference.story.part)
    if result is not None:
        result.write(text)
    else:
        write_line(reference.field.start, text, reference.field.start.find("{*}r/{*}rPr"))
    return True
