import enum
import uuid
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any, Literal

from sqlalchemy import JSON, CheckConstraint, Column, ForeignKey, Table
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ontology import Attachment, ObjectType


class Format(enum.Enum):
    PAPER = "paperback"
    HARD = "hardback"


@dataclass
class Size:
    pages: int
    printed: date | None = None


book_topic = Table(
    "book_topic",
    ObjectType.metadata,
    Column("book_id", ForeignKey("book.id"), primary_key=True),
    Column("topic_id", ForeignKey("topic.id"), primary_key=True),
)
see_also = Table(
    "see_also",
    ObjectType.metadata,
    Column("from_id", ForeignKey("topic.id"), primary_key=True),
    Column("to_id", ForeignKey("topic.id"), primary_key=True),
)


class Shelf(ObjectType):
    id: Mapped[int] = mapped_column(primary_key=True)
    books: Mapped[list["Book"]] = relationship(back_populates="shelf")


class Book(ObjectType):
    id: Mapped[int] = mapped_column(primary_key=True)
    title: Mapped[str | None]
    copies: Mapped[int | None]
    weight: Mapped[float | None]
    list_price: Mapped[Decimal | None]
    in_print: Mapped[bool | None]
    published: Mapped[date | None]
    added: Mapped[datetime | None]
    format: Mapped[Format | None]
    language: Mapped[Literal["en", "fr"] | None]
    tags: Mapped[list[str] | None]
    prices: Mapped[list[Decimal] | None]
    loans: Mapped[list[datetime] | None] = mapped_column(JSON)
    size: Mapped[Size | None]
    editions: Mapped[list[Size] | None]
    extra: Mapped[dict[str, Any] | None]
    scan: Mapped[Attachment | None]
    shelf_id: Mapped[int | None] = mapped_column(ForeignKey("shelf.id", ondelete="SET NULL"))
    sequel_to_id: Mapped[int | None] = mapped_column(ForeignKey("book.id", ondelete="SET NULL"))
    shelf: Mapped[Shelf | None] = relationship(back_populates="books")
    sequel_to: Mapped["Book | None"] = relationship(remote_side=[id], back_populates="sequels")
    sequels: Mapped[list["Book"]] = relationship(back_populates="sequel_to")
    topics: Mapped[list["Topic"]] = relationship(secondary=book_topic, back_populates="books")
    cover: Mapped["Cover | None"] = relationship(back_populates="book")
    __table_args__ = (CheckConstraint("list_price <= 1000", name="affordable"),)


class Cover(ObjectType):
    id: Mapped[uuid.UUID] = mapped_column(primary_key=True, default=uuid.uuid4)
    book_id: Mapped[int | None] = mapped_column(ForeignKey("book.id"), unique=True)
    book: Mapped[Book | None] = relationship(back_populates="cover")


class Topic(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    books: Mapped[list[Book]] = relationship(secondary=book_topic, back_populates="topics")
    related_topics: Mapped[list["Topic"]] = relationship(
        secondary=see_also,
        primaryjoin=id == see_also.c.from_id,
        secondaryjoin=id == see_also.c.to_id,
    )
