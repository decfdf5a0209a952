"""People, an agent, undos, syncs and kills take turns on one live folder, and no edit is lost.

Every edit writes a mark of its own, such as `<7>`, into a line of a file. The model knows nothing
of how syncing works. It only tracks which marks must still exist, and where:

- A mark stays in the folder or the project until someone who could see it removes it.
- A mark that the agent, an undo or the settling of a conflict removed is in the history.
- No file ever has a mark twice.
- After a sync, the two sides agree on every file that is not listed as a conflict or as waiting.
"""

import os
import re
import tempfile
from collections import Counter
from contextlib import suppress
from functools import cache
from io import BytesIO
from itertools import count
from pathlib import Path

import docx
import openpyxl
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from functions import Project
from helpers import apply, write_project
from killed_sync import has_survived, start_sync
from office_files import saved
from ontology import CannotUndo, Media

OBJECTS = """
class Paper(ObjectType):
    path: Mapped[str] = mapped_column(primary_key=True)
    file: Mapped[Media]
"""
SUBJECTS = ["Payment is due", "Goods are delivered", "Notice is given", "Prices are fixed"]
SUFFIXES = [".txt", ".txt", ".docx", ".xlsx"]
ANCHOR = "keep.txt"  # It is never deleted, since an empty folder stops the sync.
EXAMPLES = int(os.environ.get("ONTOFN_SYNC_EXAMPLES", 4))

choices = st.integers(0, 11)
clauses = st.integers(0, len(SUBJECTS) - 1)


def encoded(lines, suffix):
    if suffix == ".txt":
        return "".join(f"{line}\n" for line in lines).encode()
    made = docx.Document() if suffix == ".docx" else openpyxl.Workbook()
    for line in lines:
        made.add_paragraph(line) if suffix == ".docx" else made.active.append([line])
    return saved(made)


@cache
def lines_in(content, suffix):
    if suffix == ".txt":
        return content.decode().splitlines()
    if suffix == ".docx":
        return [each.text for each in docx.Document(BytesIO(content)).paragraphs]
    return [row[0] for row in openpyxl.load_workbook(BytesIO(content)).active.values]


def marks_in(files):
    """Return the marks in some files, which are given as pairs of a path and content."""
    marks = set()
    for path, content in files:
        own = Counter(re.findall(r"<\d+>", " ".join(lines_in(content, Path(path).suffix))))
        assert max(own.values(), default=1) == 1, f"{path} has an edit twice: {own}"
        marks |= own.keys()
    return marks


def files_of(changes, side):
    """Yield the path and content of each file in the `before` or `after` of some changes."""
    for change in changes:
        if isinstance(file := (getattr(change, side) or {}).get("file"), Media):
            yield change.key, file.get_media_content().read()


def pick(items, choice):
    return sorted(items)[choice % len(items)]


class LiveFolder(RuleBasedStateMachine):
    def __init__(self, database_url):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.share = Path(self.scratch.name, "share")
        self.share.mkdir()
        self.numbers = count()
        self.present = set()
        """The marks that must be in the folder or in the project."""
        self.replaced = set()
        """The marks that must at least be in the history."""
        self.struck_out = set()
        """The marks that a person has removed. An undo need not bring these back."""
        self.open_in_office = set()
        self.conflicts = []
        self.save(ANCHOR, b"Stays.\n")
        for suffix in SUFFIXES[1:]:
            self.save(*self.new_file(suffix))
        toml = f'database = "{database_url}"\n[folders.Paper]\npath = "../share"\n'
        folder = write_project(Path(self.scratch.name, "project"), OBJECTS, settings=toml)
        self.project = Project.open(folder)
        self.project.sync()

    # What the two sides hold.

    def in_folder(self):
        files = (each for each in self.share.rglob("[!.~]*") if each.is_file())
        return {each.relative_to(self.share).as_posix(): each.read_bytes() for each in files}

    def in_project(self):
        papers = self.project.client.ontology.objects.Paper
        return {each.path: each.file.get_media_content().read() for each in papers}

    def in_history(self):
        entries = map(self.project.entry, (each.id for each in self.project.history(limit=999)))
        changes = [change for entry in entries for change in entry.changes]
        return [*files_of(changes, "before"), *files_of(changes, "after")]

    def closed_files(self):
        return self.in_folder().keys() - self.open_in_office - {ANCHOR}

    def stored_files(self):
        return self.in_project().keys() - {ANCHOR}

    # Making edits.

    def new_mark(self):
        self.present.add(mark := f"<{next(self.numbers)}>")
        return mark

    def new_file(self, suffix):
        number = next(self.numbers)
        lines = [
            line
            for subject in SUBJECTS
            for line in (f"{subject} {self.new_mark()}.", f"{subject}, as order {number} says.")
        ]
        return f"order-{number}{suffix}", encoded(lines, suffix)

    def edited(self, path, content, clause, is_insertion):
        """Return the content with one clause reworded, or with a line inserted after it."""
        suffix = Path(path).suffix
        lines = list(lines_in(content, suffix))
        at = next(n for n, line in enumerate(lines) if line.startswith(f"{SUBJECTS[clause]} <"))
        if is_insertion:
            lines.insert(at + 1, f"See also the annex {self.new_mark()}.")
        else:
            lines[at] = f"{SUBJECTS[clause]} {self.new_mark()}."
        return encoded(lines, suffix)

    def save(self, path, content, in_place=True):
        target = self.share / path
        target.parent.mkdir(exist_ok=True)
        if in_place:
            target.write_bytes(content)
        else:
            (temporary := target.with_name("~WRD0001.tmp")).write_bytes(content)
            temporary.replace(target)

    def strike_out(self, marks):
        self.present -= marks
        self.struck_out |= marks

    def lock_file(self, path):
        return (self.share / path).with_name(f".~lock.{Path(path).name}#")

    def account_for(self, receipt):
        """Note the marks that an action removed and added. Return the two sets."""
        changes = self.project.entry(receipt.id).changes if receipt.id else []
        before, after = (marks_in(files_of(changes, side)) for side in ("before", "after"))
        self.present = self.present - (before - after) | (after - before - self.struck_out)
        self.replaced |= before
        return before - after, after - before

    # People.

    @rule(suffix=st.sampled_from(SUFFIXES))
    def person_creates(self, suffix):
        self.save(*self.new_file(suffix))

    @precondition(lambda self: len(self.in_folder()) > 1)
    @rule(choice=choices, clause=clauses, is_insertion=st.booleans(), in_place=st.booleans())
    def person_edits(self, choice, clause, is_insertion, in_place):
        path = pick(self.in_folder().keys() - {ANCHOR}, choice)
        old = (self.share / path).read_bytes()
        self.save(path, new := self.edited(path, old, clause, is_insertion), in_place)
        self.strike_out(marks_in([(path, old)]) - marks_in([(path, new)]))

    @precondition(closed_files)
    @rule(choice=choices, subfolder=st.sampled_from(["", "signed/"]))
    def person_renames(self, choice, subfolder):
        source = self.share / pick(self.closed_files(), choice)
        target = self.share / f"{subfolder}renamed-{next(self.numbers)}{source.suffix}"
        target.parent.mkdir(exist_ok=True)
        source.rename(target)

    @precondition(closed_files)
    @rule(choice=choices)
    def person_reuses_a_name(self, choice):
        path = pick(self.closed_files(), choice)
        suffix = Path(path).suffix
        (self.share / path).rename(self.share / f"archived-{next(self.numbers)}{suffix}")
        self.save(path, self.new_file(suffix)[1])

    @precondition(closed_files)
    @rule(first=choices, second=choices)
    def person_swaps_names(self, first, second):
        one = self.share / pick(self.closed_files(), first)
        other = self.share / pick(
            [x for x in self.closed_files() if x.endswith(one.suffix)], second
        )
        if one != other:
            aside = one.rename(self.share / ".aside")
            other.rename(one)
            aside.rename(other)

    @precondition(closed_files)
    @rule(choice=choices)
    def person_deletes(self, choice):
        path = pick(self.closed_files(), choice)
        self.strike_out(marks_in([(path, (self.share / path).read_bytes())]))
        (self.share / path).unlink()

    @precondition(closed_files)
    @rule(choice=choices)
    def person_opens(self, choice):
        self.open_in_office.add(path := pick(self.closed_files(), choice))
        self.lock_file(path).write_text("Open")

    @precondition(lambda self: self.open_in_office)
    @rule(choice=choices)
    def person_closes(self, choice):
        self.open_in_office.remove(path := pick(self.open_in_office, choice))
        self.lock_file(path).unlink()

    # The agent, and the owner.

    def act(self, code):
        """Apply the agent's code, which must leave the files that are open as they are."""
        untouchable = {path: self.in_folder()[path] for path in self.open_in_office}
        self.account_for(apply(self.project, code))
        assert untouchable.items() <= self.in_folder().items()

    @rule(suffix=st.sampled_from(SUFFIXES))
    def agent_creates(self, suffix):
        path, content = self.new_file(suffix)
        file = f"client.ontology.media.upload_media({content!r}, {path!r})"
        self.act(f"edits.objects.Paper.create({path!r}, file={file})")

    @precondition(stored_files)
    @rule(choice=choices, clause=clauses, is_insertion=st.booleans())
    def agent_edits(self, choice, clause, is_insertion):
        path = pick(self.stored_files(), choice)
        content = self.edited(path, self.in_project()[path], clause, is_insertion)
        file = f"client.ontology.media.upload_media({content!r}, {Path(path).name!r})"
        self.act(f"edits.objects.Paper.edit(objects.Paper.get({path!r})).file = {file}")

    @precondition(lambda self: self.stored_files() & self.in_folder().keys())
    @rule(choice=choices, theirs=clauses, ours=clauses, is_insertion=st.booleans())
    def both_edit(self, choice, theirs, ours, is_insertion):
        path = pick(self.stored_files() & self.in_folder().keys(), choice)
        on_disk = sorted(self.in_folder().keys() - {ANCHOR}).index(path)
        self.person_edits(on_disk, theirs, is_insertion, in_place=False)
        self.agent_edits(sorted(self.stored_files()).index(path), ours, is_insertion=False)

    @precondition(stored_files)
    @rule(choice=choices)
    def agent_deletes(self, choice):
        path = pick(self.stored_files(), choice)
        self.act(f"edits.objects.Paper.delete(objects.Paper.get({path!r}))")

    @precondition(lambda self: len(self.project.history()) > 1)
    @rule(choice=st.integers(0, 4))
    def owner_undoes(self, choice):
        later_ones = self.project.history()[:-1]
        entry = self.project.entry(later_ones[choice % len(later_ones)].id)
        before, after = (marks_in(files_of(entry.changes, side)) for side in ("before", "after"))
        with suppress(CannotUndo):
            removed, added = self.account_for(self.project.undo(entry.id))
            assert removed <= after - before
            assert added <= before - after

    @precondition(lambda self: self.conflicts)
    @rule(choice=choices, keep=st.sampled_from(["folder", "project"]))
    def owner_settles(self, choice, keep):
        self.sync()
        if not (paths := set(self.conflicts) - self.open_in_office):
            return
        path = pick(paths, choice)
        sides = {"folder": self.in_folder().get(path), "project": self.in_project().get(path)}
        self.project.settle(path, keep=keep)
        assert self.in_folder().get(path) == sides[keep]
        assert self.in_project().get(path) == sides[keep]
        both = marks_in((path, each) for each in sides.values() if each)
        self.present -= both - marks_in([(path, sides[keep])] if sides[keep] else [])
        self.replaced |= both

    # Syncing.

    @rule()
    def sync(self):
        before = self.in_folder()
        report = self.project.sync(confirm_deletions=True)
        self.conflicts = [each.path for each in report.conflicts]
        waiting = {each.path for each in report.waiting}
        assert waiting <= self.open_in_office
        folder, project = self.in_folder(), self.in_project()
        differing = {path for path, _ in folder.items() ^ project.items()}
        assert differing <= {*self.conflicts, *waiting}
        for path in (*self.conflicts, *self.open_in_office):
            assert folder.get(path) == before.get(path)

    @rule(step=st.integers(0, 30))
    def sync_is_killed(self, step):
        has_survived(start_sync(self.project.folder, step))

    @precondition(lambda self: self.in_folder() != self.in_project())
    @rule(step=st.integers(0, 30))
    def two_sync_at_once_and_one_is_killed(self, step):
        other = start_sync(self.project.folder, step)
        self.sync()
        has_survived(other)

    @invariant()
    def no_edit_is_lost(self):
        assert self.present <= marks_in([*self.in_folder().items(), *self.in_project().items()])

    def teardown(self):
        with self.scratch, self.project:
            while self.open_in_office:
                self.person_closes(0)
            self.sync()
            self.no_edit_is_lost()
            assert self.replaced <= marks_in(self.in_history())
            again = self.project.sync()
            assert again.pulled + again.pushed + again.merged + again.waiting == []
            assert [each.path for each in again.conflicts] == self.conflicts


def test_every_edit_ends_in_the_file_in_a_conflict_or_in_the_history(new_database):
    limits = settings(
        max_examples=EXAMPLES,
        stateful_step_count=25,
        phases=[Phase.generate],  # Shrinking would take many minutes.
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: LiveFolder(new_database()), settings=limits)
