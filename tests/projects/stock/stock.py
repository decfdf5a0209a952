import os
import time

from sqlalchemy.orm import Mapped, mapped_column

from functions import documents
from functions.api import OntologyEdit, UserFacingError, function
from ontology import Grant, Media, ObjectType
from ontology_sdk import FoundryClient


class Item(ObjectType):
    id: Mapped[int] = mapped_column(primary_key=True)
    count: Mapped[int]
    note: Mapped[str | None]
    file: Mapped[Media | None]
    __access__ = [Grant("clerk", where=lambda item, user: item.id < 40), Grant("chief")]


@function(edits=[Item])
def add(item: Item, amount: int = 1, pause: float = 0) -> list[OntologyEdit]:
    time.sleep(pause)
    if item.note == "refuse":
        raise UserFacingError("Not this one.")
    if item.note == "crash":
        os._exit(3)
    print(os.getpid())
    edits = FoundryClient().ontology.edits()
    edits.objects.Item.edit(item).count = item.count + amount
    return edits.get_edits()


@function(edits=[Item])
def reword(item: Item, old: str, new: str) -> list[OntologyEdit]:
    edits = FoundryClient().ontology.edits()
    edits.objects.Item.edit(item).file = documents.replace(item.file, {old: new})
    return edits.get_edits()
