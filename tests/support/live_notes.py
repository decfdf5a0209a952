"""A project with one live folder of text files, for testing how people and agents meet it."""

import time

from functions import Project
from helpers import store_edits, write_project

OBJECTS = """
class Note(ObjectType):
    path: Mapped[str] = mapped_column(primary_key=True)
    file: Mapped[Media]
    __access__ = [Grant("staff", where=lambda note, user: note.path != "secret.txt")]
"""
SETTINGS = """
[users]
ana = { roles = ["staff"] }

[folders.Note]
path = "../share"
"""


class Notes:
    """The open project, with its folder `share`. Ana sees every note but secret.txt."""

    def __init__(self, parent):
        self.share = parent / "share"
        self.share.mkdir()
        self.folder = write_project(parent / "project", OBJECTS, settings=SETTINGS)
        self.project = Project.open(self.folder)
        self.project.runtime.live_folders["Note"].folder.quiet_seconds = 0
        self.add("always there.txt")

    def save(self, path, text):
        """Save a file in the folder, as a person would."""
        (self.share / path).parent.mkdir(exist_ok=True)
        (self.share / path).write_text(text)

    def add(self, *paths):
        for path in paths:
            self.save(path, f"{path}\n30 days\n")
        self.project.sync()

    def edit(self, path, text):
        """Change a file in the project, and return the receipt."""

        def record(client, edits):
            file = client.ontology.media.upload_media(text.encode(), path.rpartition("/")[2])
            edits.objects.Note.edit(path).file = file

        return store_edits(self.project, record)

    def add_conflicts(self, *paths):
        """Add files whose second line is "60 days" in the folder, and "45 days" in the project."""
        self.add(*paths)
        for path in paths:
            self.save(path, f"{path}\n60 days\n")
            self.edit(path, f"{path}\n45 days\n")

    def stored(self, path):
        """Return the text that the project holds, or None if it has no such note."""
        note = self.project.client.ontology.objects.Note.get(path)
        return note and note.file.get_media_content().read().decode()


def eventually(condition):
    """Wait until a function returns a true value, and return that."""
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value
