"""What has been typed in a form, and what is wrong with it."""

from dataclasses import dataclass, field
from typing import Self

from starlette.datastructures import FormData, UploadFile

from functions.serve.console.forms.verbatim import as_typed
from functions.serve.console.visitor import Visitor
from ontology.errors import InvalidValue, LimitExceeded
from ontology.uploads import MB

_NOT_TYPED = ("csrf", "do", "once", "preview", "fingerprint")
_NEW_FILES = "~new"


@dataclass
class Draft:
    """The texts of a form's inputs, by name.

    A field inside another is named `outer.inner`, and a field's further inputs `name~purpose`.
    """

    visitor: Visitor
    entries: dict[str, list[str]] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    """What to correct, by the name of its field."""
    new_files: list[tuple[str, UploadFile]] = field(default_factory=list)
    """The files that have just been sent and are not yet kept, each with its field's name."""

    @classmethod
    def sent_by(cls, visitor: Visitor, form: FormData) -> Self:
        """Return what a form holds."""
        draft = cls(visitor)
        for name, value in form.multi_items():
            if isinstance(value, str) and name not in _NOT_TYPED:
                draft.entries.setdefault(name, []).append(as_typed(value))
            elif isinstance(value, UploadFile) and value.filename:
                draft._receive(name.removesuffix(_NEW_FILES), value)
        return draft

    def keep_files(self) -> None:
        """Keep the new files for an hour, and put their rids among the entries."""
        while self.new_files:
            self._keep(*self.new_files.pop(0))

    def text(self, name: str) -> str:
        """Return the last text with this name, or an empty one."""
        return (self.entries.get(name) or [""])[-1]

    def texts(self, name: str) -> list[str]:
        """Return the distinct texts with this name, leaving out an empty one."""
        return [each for each in dict.fromkeys(self.entries.get(name, ())) if each]

    def put(self, name: str, *texts: str) -> None:
        self.entries[name] = [*texts]

    def complain(self, name: str, problem: str) -> None:
        """Record a field's problem, unless it has one."""
        self.problems.setdefault(name, problem)

    def _receive(self, name: str, file: UploadFile) -> None:
        most = self.visitor.site.config.limits.media_mb
        if (file.size or 0) > most * MB:
            self.complain(name, f"{file.filename} is too large. A file can have up to {most:g} MB.")
        else:
            self.new_files.append((name, file))

    def _keep(self, name: str, file: UploadFile) -> None:
        try:
            content, filename = read_file(file)
            kept = self.visitor.project.store.stage(content, filename, reuse=True)
        except InvalidValue:
            self.complain(name, "That file's name cannot be used. Rename it, and choose it again.")
        except LimitExceeded:
            self.complain(name, "You have sent too many files in the last hour. Try again later.")
        else:
            self.entries.setdefault(name, []).append(kept.rid)


def read_file(file: UploadFile) -> tuple[bytes, str]:
    """Return the content and the name of a file that a form has sent."""
    file.file.seek(0)
    return file.file.read(), file.filename or ""
