"""A project with a live folder, and short ways to act as the people and the agent who use it."""

import shutil
from contextlib import contextmanager
from unittest import mock

import pytest
import sqlalchemy as sa

from functions import Project
from helpers import store_edits, write_project
from ontology.store.db import tables

OBJECTS = """
    from sqlalchemy import CheckConstraint, Column, Table

    tagging = Table(
        "tagging",
        ObjectType.metadata,
        Column("doc", ForeignKey("doc.path"), primary_key=True),
        Column("tag", ForeignKey("tag.name"), primary_key=True),
    )

    class Doc(ObjectType):
        path: Mapped[str] = mapped_column(primary_key=True)
        name: Mapped[str | None]
        file: Mapped[Media | None]
        region: Mapped[str] = mapped_column(default="EU")
        parent: Mapped[str | None] = mapped_column(ForeignKey("doc.path"))
        tags: Mapped[list["Tag"]] = relationship(secondary=tagging)
        __table_args__ = (CheckConstraint("name <> 'refused.txt'", name="good_name"),)
        __access__ = [Grant("sales", where=lambda doc, user: doc.region == "EU")]

    class Tag(ObjectType):
        name: Mapped[str] = mapped_column(primary_key=True)

    class Remark(ObjectType):
        id: Mapped[int] = mapped_column(primary_key=True)
        doc: Mapped[str] = mapped_column(ForeignKey("doc.path", ondelete="CASCADE"))

    class Invoice(ObjectType):
        id: Mapped[int] = mapped_column(primary_key=True)
        doc: Mapped[str] = mapped_column(ForeignKey("doc.path"))
"""
TOOLS = """
    from objects import Doc

    @function(edits=[Doc])
    def stamp(doc: Doc) -> list[OntologyEdit]:
        client = FoundryClient()
        edits = client.ontology.edits()
        text = doc.file.get_media_content().read() + b"stamped\\n"
        edits.objects.Doc.edit(doc).file = client.ontology.media.upload_media(text, doc.name)
        return edits.get_edits()
"""
SETTINGS = """
[folders.Doc]
path = "../share"
[users.ana]
roles = ["sales"]
"""
TEXT = "one\ntwo\nthree\nfour\nfive\n"
BY_PERSON = TEXT.replace("one", "ONE")
BY_AGENT = TEXT.replace("five", "FIVE")
BY_BOTH = BY_PERSON.replace("five", "FIVE")


class Killed(BaseException):
    """Stands for the end of the process. Nothing in ontofn catches it."""


@contextmanager
def open_share(parent, database="sqlite:///ontofn.db", objects=OBJECTS, tools=TOOLS, settings=""):
    """Yield a `Share` on a new project and an empty folder, which are both under `parent`."""
    (parent / "share").mkdir(exist_ok=True)
    settings = f'database = "{database}"\n{SETTINGS}{settings}'
    folder = write_project(parent / "project", objects, tools, settings)
    with Project.open(folder) as project:
        yield Share(project)


@contextmanager
def killed_at(owner, name, *, after):
    """Expect the block to end just before, or just `after`, its first call of this method."""
    method = getattr(owner, name)

    def kill(*arguments, **options):
        if after:
            method(*arguments, **options)
        raise Killed

    with mock.patch.object(owner, name, kill), pytest.raises(Killed):
        yield


def paths(items):
    return [each.path for each in items]


def text_of(media):
    return media and media.get_media_content().read().decode()


class Share:
    """The folder of the type Doc. `write` and the like are a person's; `store` is the agent's."""

    def __init__(self, project):
        self.project = project
        self.sync = project.sync
        self.docs = project.client.ontology.objects.Doc
        for live in project.runtime.live_folders.values():
            live.folder.quiet_seconds = 0.01
        self.folder = project.runtime.live_folders["Doc"].folder
        self.root = self.folder.root

    def reset(self):
        """Empty the folder and the database, so that tests can share one project."""
        shutil.rmtree(self.root, ignore_errors=True)
        self.root.mkdir()
        kept = (tables.format_version, tables.declared_tables)
        own = [each for each in tables.metadata.sorted_tables if each not in kept]
        with self.project.store.database.writing() as connection:
            for table in reversed([*own, *self.project.store.schema.metadata.sorted_tables]):
                connection.execute(sa.delete(table))
            connection.commit()
        return self

    def start(self, *names):
        """Put TEXT, or for several files a text of their own, in the folder, and sync it."""
        for name in names:
            self.write(name, TEXT if name == names[0] else f"{name}\n")
        return self.sync()

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def save(self, path, text):
        """Save as Office does: write a new file, and give it the old one's name."""
        self.write(".saving", text)
        self.rename(".saving", path)

    def rename(self, old, new):
        (self.root / new).parent.mkdir(parents=True, exist_ok=True)
        (self.root / old).rename(self.root / new)

    def delete(self, *names):
        for name in names:
            (self.root / name).unlink()

    def in_folder(self):
        files = (x for x in self.root.rglob("*") if x.is_file() and x.name[0] not in ".~")
        return {each.relative_to(self.root).as_posix(): each.read_text() for each in files}

    def in_project(self):
        return {each.path: text_of(each.file) for each in self.docs}

    def in_history(self):
        """Return every text that the history holds."""
        entries = [self.project.entry(each.id) for each in self.project.history()]
        sides = (side for x in entries for c in x.changes for side in (c.before, c.after) if side)
        return {text_of(side.get("file")) for side in sides} - {None}

    def edit(self, record, project=None):
        """Commit the edits that `record` makes, given `edits.objects`."""
        return store_edits(project or self.project, lambda _client, edits: record(edits.objects))

    def store(self, texts, project=None):
        """Give objects these texts as their files. With None, delete the object."""

        def record(client, edits):
            for path, text in texts.items():
                if text is None:
                    edits.objects.Doc.delete(path)
                    continue
                file = client.ontology.media.upload_media(text.encode(), path.rpartition("/")[2])
                if self.docs.get(path):
                    edits.objects.Doc.edit(path).file = file
                else:
                    edits.objects.Doc.create(path, file=file)

        return store_edits(project or self.project, record)

    @contextmanager
    def unsynced(self):
        """Leave the commits in the block unwritten, as when their process is killed after them."""
        self.project.runtime.syncs = False
        try:
            yield
        finally:
            self.project.runtime.syncs = True

    def add_conflicts(self, *names):
        """Add files whose second line is "60 days" in the folder, and "45 days" in the project."""
        for name in names:
            self.write(name, f"{name}\n30 days\n")
        self.sync()
        for name in names:
            self.write(name, f"{name}\n60 days\n")
        self.store({name: f"{name}\n45 days\n" for name in names})

    def hide(self, path):
        """Hide an object from the user ana."""
        self.edit(lambda objects: setattr(objects.Doc.edit(path), "region", "US"))

    def assert_in_step(self, expected):
        """Check that both sides hold these texts, and that a further sync has nothing to do."""
        assert self.in_folder() == expected
        assert self.in_project() == expected
        report = self.sync()
        assert report.pulled + report.pushed + report.merged + report.conflicts == []
