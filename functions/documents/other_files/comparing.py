"""Compares two files that are not both Office files: text, PDFs, images and anything else."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from functions.documents.addresses import WHOLE_FILE
from functions.documents.compare.changes import Alert, Diff, Difference
from functions.documents.other_files.images import image_phrase
from functions.documents.other_files.invisible import invisible_character_alerts
from functions.documents.other_files.lines import text_changes
from functions.documents.other_files.text_file import LEGACY_ENCODING, TextFile, read_text
from functions.documents.pdf.comparing import pdf_changes
from functions.documents.pdf.reading import UnreadablePdf, is_pdf, pages_of
from ontology.errors import counted

_MOST_LINES = 500_000
_LARGEST_TEXT_MB = 50
TEXT_LIMIT = f"only text of up to {_MOST_LINES:,} lines and {_LARGEST_TEXT_MB} MB is read"
_TYPE_CHANGED = "the type of the file changed"


@dataclass(frozen=True)
class _File:
    """One of the two files. What it is follows from its bytes, since a name can be wrong."""

    data: bytes
    name: str

    @property
    def is_pdf(self) -> bool:
        return is_pdf(self.data, self.name)

    @cached_property
    def image(self) -> str | None:
        return image_phrase(self.data)

    @property
    def size(self) -> str:
        return counted(len(self.data), "byte")

    @property
    def sort(self) -> str:
        """What the file is, as a phrase such as "a PDF" or "a .zip file"."""
        if self.is_pdf:
            return "a PDF"
        if self.image:
            return "an image"
        suffix = PurePath(self.name).suffix.lower()
        return f"a {suffix} file" if suffix else "a file"


def compare_other_files(before: bytes, after: bytes, before_name: str, after_name: str) -> Diff:
    """Return what differs between two files. The diff is empty only if their bytes are the same.

    Where some of the content was not compared, a change of the kind "other" at the address "file"
    says so.
    """
    if before == after:
        return Diff([])
    old, new = _File(before, before_name), _File(after, after_name)
    if old.is_pdf and new.is_pdf:
        return _pdf_diff(old, new)
    if old.image and new.image:
        return Diff([Difference(WHOLE_FILE, "other", _image_line(old), _image_line(new))])
    if old.is_pdf or new.is_pdf or old.image or new.image:
        return _not_compared(old, new, _TYPE_CHANGED)
    if is_too_long(before) or is_too_long(after):
        return _not_compared(old, new, TEXT_LIMIT)
    old_text, new_text = read_text(before), read_text(after)
    if old_text and new_text:
        return _text_diff(old_text, new_text) or _not_compared(old, new, "it is not valid text")
    if old_text or new_text:
        return _not_compared(old, new, f"only the {'old' if old_text else 'new'} file is text")
    if old.name and new.name and old.sort != new.sort:
        return _not_compared(old, new, _TYPE_CHANGED)
    return _not_compared(old, new, "ontofn cannot read such a file")


def is_too_long(data: bytes) -> bool:
    """Return whether a file, if it is text, is beyond what is compared and merged by line."""
    lines = max(data.count(b"\n"), data.count(b"\r"))
    return len(data) > _LARGEST_TEXT_MB * 2**20 or lines > _MOST_LINES


def _text_diff(old: TextFile, new: TextFile) -> Diff | None:
    """Return the line diff, or None if it finds nothing."""
    changes = list(text_changes(old, new))
    alerts = invisible_character_alerts(changes)
    if _shows_guessed_letters(changes, old, new):
        message = (
            f"It is not Unicode text, so it was read as {LEGACY_ENCODING}. If it has another "
            "encoding, the diff shows the wrong letters for those beyond ASCII."
        )
        alerts.append(Alert(WHOLE_FILE, message))
    return Diff(changes, alerts=alerts) if changes else None


def _shows_guessed_letters(changes: list[Difference], old: TextFile, new: TextFile) -> bool:
    shown = []
    if old.encoding == LEGACY_ENCODING:
        shown += [each.before for each in changes]
    if new.encoding == LEGACY_ENCODING:
        shown += [each.after for each in changes]
    return not all(text.isascii() for text in shown if text)


def _pdf_diff(old: _File, new: _File) -> Diff:
    pages = []
    for which, each in (("old", old), ("new", new)):
        try:
            pages.append(pages_of(each.data))
        except UnreadablePdf as error:
            return _not_compared(old, new, f"the {which} PDF {error.fault}")
    changes = pdf_changes(old.data, new.data, *pages)
    return Diff(changes, alerts=invisible_character_alerts(changes))


def _image_line(file: _File) -> str:
    """Describe an image. The digest tells apart two that have the same format and size."""
    return f"{file.image}, {file.size}, sha256 {hashlib.sha256(file.data).hexdigest()[:8]}"


def _not_compared(old: _File, new: _File, reason: str) -> Diff:
    statement = (
        f"The content was not compared, because {reason}. It was {old.sort} of {old.size}, and is "
        f"now {new.sort} of {new.size}."
    )
    return Diff([Difference(WHOLE_FILE, "other", None, statement)])
