from sqlalchemy import Column, ForeignKey, Table
from sqlalchemy.orm import Mapped, mapped_column, relationship

from functions.api import OntologyEdit, UserFacingError, function
from ontology import Grant, Media, ObjectType
from ontology_sdk import FoundryClient

item_tag = Table(
    "item_tag",
    ObjectType.metadata,
    Column("item_id", ForeignKey("item.id"), primary_key=True),
    Column("tag_id", ForeignKey("tag.id"), primary_key=True),
)


class Item(ObjectType):
    id: Mapped[int] = mapped_column(primary_key=True)
    count: Mapped[int] = mapped_column(default=0)
    note: Mapped[str | None]
    cost: Mapped[int | None]
    file: Mapped[Media | None]
    tags: Mapped[list["Tag"]] = relationship(secondary=item_tag, back_populates="items")
    __access__ = [
        Grant("chief"),
        Grant("auditor", can=["read"]),
        Grant("scribe", can=["read", "edit"], edit_only=["note"], hide=["cost"]),
        Grant("clerk", where=lambda item, user: item.id < 3),
    ]


class Tag(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    items: Mapped[list[Item]] = relationship(secondary=item_tag, back_populates="tags")
    __access__ = [Grant("chief"), Grant("clerk")]


@function(edits=[Item])
def add(item: Item, to: int | None = None) -> list[OntologyEdit]:
    """Add one to an item's count, or to that of the item `to`."""
    if item.note == "refuse":
        raise UserFacingError("Not this one.")
    client = FoundryClient()
    counted = item if to is None else client.ontology.objects.Item.get(to)
    edits = client.ontology.edits()
    edits.objects.Item.edit(counted).count = counted.count + 1
    return edits.get_edits()


@function(edits=[Tag])
def retire(tag: Tag) -> list[OntologyEdit]:
    edits = FoundryClient().ontology.edits()
    edits.objects.Tag.delete(tag)
    return edits.get_edits()
