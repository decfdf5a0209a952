"""A project of folders that hold files, for the tests of what a plan says about files."""

import re
import zlib
from functools import cache

from functions.actions.operations import Upload
from helpers import store_edits, write_project
from office_files import contract, parts, rewritten

OBJECTS = """
class Folder(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    team: Mapped[str] = mapped_column(default="open")
    file: Mapped[Media | None]
    copy: Mapped[Media | None]
    __access__ = [
        Grant("clerk"),
        Grant("chief", where=lambda folder, user: folder.team == "open"),
        Grant("guest", can=["read"], hide=["file", "copy"]),
    ]

class Note(ObjectType):
    id: Mapped[int] = mapped_column(primary_key=True)
    file: Mapped[Media | None]
"""
TOOLS = """
from functions import documents
from ontology_sdk.ontology.objects import Folder

def storing(folder, file):
    edits = FoundryClient().ontology.edits()
    edits.objects.Folder.edit(folder).file = file
    return edits.get_edits()

@function
def attach(folder: Folder, file: Media) -> list[OntologyEdit]:
    return storing(folder, file)

@function
def seal_given(folder: Folder, file: Media) -> list[OntologyEdit]:
    return storing(folder, documents.replace(file, {"Signed": "Sealed"}))

@function
def seal(folder: Folder) -> list[OntologyEdit]:
    return storing(folder, documents.replace(folder.file, {"Signed": "Sealed"}))

@function
def shout(folder: Folder) -> list[OntologyEdit]:
    text = folder.file.get_media_content().read().upper()
    return storing(folder, FoundryClient().ontology.media.upload_media(text, "list.txt"))

@function
def propose_copy(source: Folder, folder: Folder, file: Media) -> list[OntologyEdit]:
    source.file.get_media_content()
    content, name = file.get_media_content().read(), source.file.get_media_metadata().path
    return storing(folder, FoundryClient().ontology.media.upload_media(content, name))
"""
USERS = """
[users]
cleo = { roles = ["clerk"] }
chen = { roles = ["chief"] }
gus = { roles = ["guest"] }

[actions.propose_copy]
approvers = ["chief"]
"""


def write_filing(folder, settings=""):
    return write_project(folder, OBJECTS, TOOLS, USERS + settings)


def stock(project, team="open", **files):
    """Make a folder for each keyword, with its file, which is `(name, content)` or None."""

    def create(client, edits):
        for key, file in files.items():
            media = file and client.ontology.media.upload_media(file[1], file[0])
            edits.objects.Folder.create(key, team=team, file=media)

    store_edits(project, create)


def upload(project, key, name, content):
    """Upload a file as the console does, and return the receipt."""
    return project.submit(Upload("Folder", key, "file", name, content))


def given(project, name, content):
    """Return a file to pass as a parameter."""
    return project.client.ontology.media.upload_media(content, name)


def writing(key, name, content):
    """Return code that writes these bytes itself, and stores them in a folder."""
    unpacked = f"zlib.decompress({zlib.compress(content)!r})"
    file = f"client.ontology.media.upload_media({unpacked}, {name!r})"
    return f"import zlib; edits.objects.Folder.edit({key!r}).file = {file}"


@cache
def terms():
    """Return the contract without its unused table styles, which take most of the time to read."""
    content = contract()
    for part in ("word/styles.xml", "word/stylesWithEffects.xml"):
        xml = parts(content)[part].decode()
        fewer = re.sub(r'(?s)<w:style w:type="table" w:styleId=.*?</w:style>', "", xml)
        content = rewritten(content, part, {xml: fewer})
    return content


def with_hidden_word():
    """Return the contract with its word "Signed" hidden."""
    hidden = {"<w:t>Signed": "<w:rPr><w:vanish/></w:rPr><w:t>Signed"}
    return rewritten(terms(), "word/document.xml", hidden)


def with_missing_part():
    """Return the contract with a relationship to a part that it lacks. It opens, but is damaged."""
    return rewritten(terms(), "word/_rels/document.xml.rels", {"header1.xml": "header9.xml"})
