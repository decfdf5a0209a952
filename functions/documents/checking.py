"""Finds what is wrong in an Office file, and which of that is new since an earlier version."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property

from functions.documents.addresses import WHOLE_FILE, Address, address_of_part
from functions.documents.drawing import checking as drawing
from functions.documents.errors import UnreadableFile
from functions.documents.files import File, content_of
from functions.documents.findings import Check, Fault, Finding, Version
from functions.documents.formats import Kind
from functions.documents.noted import NotedList
from functions.documents.opc import checking as opc
from functions.documents.opc.checking.parts import why_it_does_not_open
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import ROOT
from functions.documents.opc.xml import ancestor_of
from functions.documents.paragraphs.story import Story
from functions.documents.pdf.checking import pdf_problems
from functions.documents.pdf.document import Pdf, open_office_or_pdf
from functions.documents.problems import Problem
from functions.documents.slides import checking as slides
from functions.documents.stories import part_addresses
from functions.documents.templates import checking as templates
from functions.documents.templates.checking import TAG_LEFT_IN
from functions.documents.word import checking as word
from functions.documents.workbook import checking as workbook

_COMMON_CHECKS = (*opc.CHECKS, *drawing.CHECKS, *templates.CHECKS)
_CHECKS_BY_KIND: dict[Kind, tuple[Check, ...]] = {
    "document": word.CHECKS,
    "deck": slides.CHECKS,
    "workbook": workbook.CHECKS,
}
_UNREADABLE = Fault("damage", "{error}")
_NOT_CHECKED = Fault(
    "warning",
    "Some of its content is malformed, so it could not be checked in full. If code wrote its XML, "
    "make that edit with a helper or a library instead.",
)


def check(file: File) -> NotedList[Problem]:
    """Return the problems of an Office file or a PDF, with `.address`, `.message` and `.severity`.

    The severity is "damage" if Office would refuse the file or offer to repair it, and otherwise
    "warning". Damage comes first. Any other file raises `UnreadableFile`. The result's `.notes`
    name the fonts of a deck that are not installed, whose widths were estimated.
    """
    try:
        opened = open_office_or_pdf(file)
    except UnreadableFile:
        if problems := why_it_does_not_open(content_of(file)[0]):
            return NotedList(problems)
        raise
    if isinstance(opened, Pdf):
        return NotedList(pdf_problems(opened))
    problems = new_problems(opened, None)
    return NotedList(problems, slides.notes_on_missing_fonts(opened))


def new_problems(
    new: Package,
    old: Package | None,
    *,
    is_beside_diff: bool = False,
    may_be_template: bool = False,
) -> list[Problem]:
    """Return the problems of `new` that `old` did not have. Without `old`, return them all.

    A problem that has only moved is not new. One more of the same sort is. With
    `is_beside_diff`, those of which the diff warns are left out. With `may_be_template`, so are
    template tags.
    """
    if old and old.kind != new.kind:
        old = None
    after = _Checker(Version(new, old))
    before = _Checker(Version(old, new, is_old=True)) if old else None
    findings: list[Finding] = []
    for each in (*_COMMON_CHECKS, *_CHECKS_BY_KIND[new.kind]):
        found = after.findings(each)
        if found and before:
            found = _new_among(found, after, before.findings(each), before)
        findings += found
    problems = [
        Problem(after.location(each), each.message, each.fault.severity)
        for each in _without_consequences(findings)
        if not (is_beside_diff and each.fault.is_in_diff)
        and not (may_be_template and each.fault is TAG_LEFT_IN)
    ]
    return sorted(dict.fromkeys(problems), key=lambda each: each.severity != "damage")


class _Checker:
    """Runs checks on one version of a file, and says where their findings are."""

    def __init__(self, version: Version) -> None:
        self._version = version
        self._stories: dict[str, Story] = {}

    def findings(self, check: Check) -> list[Finding]:
        """Return what a check finds. Malformed content that stops it is a finding too."""
        found: list[Finding] = []
        try:
            found.extend(check(self._version))
        except UnreadableFile as error:
            found.append(_UNREADABLE.at(WHOLE_FILE, error=error))
        except (ValueError, LookupError):
            found.append(_NOT_CHECKED.at(WHOLE_FILE))
        return found

    def location(self, finding: Finding) -> Address:
        if isinstance(part := finding.place, Address):
            return part
        if part not in self._addresses:
            return WHOLE_FILE if part == ROOT else address_of_part(part)
        if finding.element is None:
            return self._addresses[part]
        if part not in self._stories:
            self._stories[part] = Story(self._version.package, part, self._addresses[part])
        return self._stories[part].address_of(finding.element)

    @cached_property
    def _addresses(self) -> dict[str, Address]:
        try:
            return part_addresses(self._version.package)
        except UnreadableFile:
            return {}


def _new_among(
    found: list[Finding], after: _Checker, known: list[Finding], before: _Checker
) -> list[Finding]:
    """Return the findings that are left once each known one has been paired with its like.

    Where a sort has become more frequent, the most similar are paired first, so that the one
    which is reported is the one which was added.
    """
    added = Counter(each.identity for each in found) - Counter(each.identity for each in known)
    found = [each for each in found if each.identity in added]
    known = [each for each in known if each.identity in added]
    likenesses: list[Callable[[Finding, _Checker], Hashable]] = [
        lambda each, checker: (checker.location(each), _text_around(each)),
        lambda each, _: _text_around(each) or each.message,
        lambda each, checker: checker.location(each),
        lambda *_: None,
    ]
    for likeness in likenesses:
        new = [(each.identity, likeness(each, after)) for each in found]
        old = [(each.identity, likeness(each, before)) for each in known]
        found, known = list(_unpaired(found, new, old)), list(_unpaired(known, old, new))
    return found


def _unpaired(
    findings: list[Finding], keys: Iterable[Hashable], other_keys: Iterable[Hashable]
) -> Iterator[Finding]:
    """Yield the findings for whose key no equal among `other_keys` is left."""
    left = Counter(other_keys)
    for finding, key in zip(findings, keys, strict=True):
        left[key] -= 1
        if left[key] < 0:
            yield finding


def _text_around(finding: Finding) -> str:
    """Return the text of the paragraph that holds a finding, or else that of its own element."""
    if finding.element is None:
        return ""
    paragraph = ancestor_of(finding.element, "p")
    return "".join((finding.element if paragraph is None else paragraph).itertext())


def _without_consequences(findings: list[Finding]) -> list[Finding]:
    """Leave out that a check could not finish, if damage has been found that would explain it."""
    precise = [each for each in findings if each.fault not in (_UNREADABLE, _NOT_CHECKED)]
    return precise if any(each.fault.severity == "damage" for each in precise) else findings
