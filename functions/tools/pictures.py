"""Draws the pages that a plan changes, for an agent to look at before it applies the plan."""

import time
from dataclasses import dataclass, field

from functions.actions.diffs.changed_pages import ChangedPages, changed_pages
from functions.actions.diffs.inspector import ReadFile
from functions.actions.diffs.listing import file_reader
from functions.actions.diffs.stored_files import StoredFile, stored_files
from functions.documents.formats import has_pages
from functions.documents.pdf.page_numbers import listed_pages
from functions.execution.host.rendering import Converter
from functions.tools import replies
from functions.tools.definition import Call
from functions.tools.replies import MOST_PICTURES, PICTURE_BYTES, Reply
from ontology.errors import OntologyError, TimedOut, UnknownName, brief, counted, listing
from ontology.plan import Plan, file_reference

_MOST_FILES_NAMED = 10


def pictures_reply(call: Call, plan: Plan, wanted: str | None, offset: int) -> Reply:
    """Return a plan with pictures of the changed pages of its files, or of the wanted file."""
    files = _files_with_pages(plan, wanted)
    if not files:
        return replies.for_drawn_plan(
            plan, "No pictures: the plan stores no Office file or PDF.", []
        )
    deadline = time.monotonic() + call.project.catalog.limits.timeout_seconds
    with (
        call.project.open_log() as log,
        Converter(call.project.runtime.sandbox, lambda: deadline) as converter,
    ):
        gathered = _Pictures(file_reader(plan, log.reader), converter, offset)
        gathered.add_files(files)
    return replies.for_drawn_plan(plan, "\n".join(gathered.lines), gathered.pictures)


def _files_with_pages(plan: Plan, wanted: str | None) -> list[StoredFile]:
    files = [x for x in stored_files(plan.changes, plan.diffs) if has_pages(x.new.file.filename)]
    chosen = [x for x in files if wanted in (None, _reference(x), x.new.file.filename)]
    if files and not chosen:
        choices = listing([_reference(each) for each in files])
        raise UnknownName(f"It stores no file {brief(wanted)} to draw. Its files: {choices}.")
    return chosen


@dataclass
class _Pictures:
    """Gathers as many pictures as one reply holds, with the lines that say what they show."""

    read: ReadFile
    converter: Converter
    offset: int
    """How many changed pages to skip."""
    pictures: list[bytes] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    _seen: int = 0
    """How many changed pages the files so far have."""

    def add_files(self, files: list[StoredFile]) -> None:
        """Add files until the reply is full or time is up, and then say what was left out."""
        done = 0
        while done < len(files) and len(self.pictures) < MOST_PICTURES:
            file, done = files[done], done + 1
            try:
                self._add(file, changed_pages(file, self.read, self.converter))
            except OntologyError as error:
                self.lines.append(f"{_label(file)} was not drawn. {error.message}")
                if isinstance(error, TimedOut):
                    break
        if rest := [_reference(each) for each in files[done:]]:
            names = listing(rest, _MOST_FILES_NAMED)
            self.lines.append(f"Not drawn: {names}. Name one in changes_in to see it.")
        if len(self.pictures) == MOST_PICTURES and (rest or self._seen > self._next_offset):
            self.lines.append(f"For the next pictures, call again with offset={self._next_offset}.")
        if not self.lines:
            self.lines.append(f"No more pictures: the plan changes {counted(self._seen, 'page')}.")

    @property
    def _next_offset(self) -> int:
        return self.offset + len(self.pictures)

    def _add(self, file: StoredFile, changed: ChangedPages) -> None:
        is_on_earlier_reply = self._seen + len(changed.numbers) <= self.offset and self.offset > 0
        unseen = list(changed.numbers[max(self.offset - self._seen, 0) :])
        self._seen += len(changed.numbers)
        if is_on_earlier_reply:
            return
        room = MOST_PICTURES - len(self.pictures)
        shown, left_out = unseen[:room], unseen[room:]
        pictures = changed.pages.draw(shown, PICTURE_BYTES)
        self.lines.append(f"{_label(file)} {_summary(changed)}")
        for number, picture in zip(shown, pictures, strict=False):
            self.pictures.append(picture)
            self.lines.append(f"  Picture {len(self.pictures)} is its page {number}.")
        if left_out:
            self.lines.append(f"  Left out: {listed_pages(left_out)}.")


def _summary(changed: ChangedPages) -> str:
    """Return the rest of a sentence about how many pages a file has, and how many change."""
    has = f"has {counted(changed.count, 'page')}"
    if changed.earlier_count is None:
        return f"{has}, and no earlier version to compare with."
    if changed.earlier_count != changed.count:
        has += f", and had {changed.earlier_count:,}"
    if not changed.numbers:
        return f"{has}. Each looks like one that it had."
    return f"{has}. Changed: {listed_pages(changed.numbers)}."


def _reference(file: StoredFile) -> str:
    return file_reference(*file.change.target, file.name)


def _label(file: StoredFile) -> str:
    return f"{_reference(file)} ({file.new.file.filename!r})"
