"""The types of the pinned databases. A change here would need a migration of those."""

import enum
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Literal
from uuid import UUID

from pydantic import BaseModel
from sqlalchemy import CheckConstraint, Column, ForeignKey, Integer, Numeric, String, Table
from sqlalchemy.orm import Mapped, mapped_column, relationship
from typing_extensions import TypedDict

from ontology import Attachment, Grant, Media, ObjectType


class Grade(enum.Enum):
    FINE = "fine"
    COARSE = "coarse"


@dataclass
class Parcel:
    label: str
    price: Decimal
    sent: date | None


class Size(TypedDict):
    width: int
    height: float


class Origin(BaseModel):
    country: str
    grade: Grade


class Sample(ObjectType):
    """One property of each type."""

    id: Mapped[str] = mapped_column(primary_key=True)
    text: Mapped[str | None]
    short_text: Mapped[str | None] = mapped_column(String(8))
    whole: Mapped[int | None]
    small_whole: Mapped[int | None] = mapped_column(Integer)
    fraction: Mapped[float | None]
    exact: Mapped[Decimal | None]
    money: Mapped[Decimal | None] = mapped_column(Numeric(10, 2))
    flag: Mapped[bool | None]
    day: Mapped[date | None]
    moment: Mapped[datetime | None]
    uuid: Mapped[UUID | None]
    grade: Mapped[Grade | None]
    side: Mapped[Literal["left", "right"] | None]
    texts: Mapped[list[str] | None]
    wholes: Mapped[list[int] | None]
    fractions: Mapped[list[float] | None]
    exacts: Mapped[list[Decimal] | None]
    flags: Mapped[list[bool] | None]
    days: Mapped[list[date] | None]
    moments: Mapped[list[datetime] | None]
    uuids: Mapped[list[UUID] | None]
    grades: Mapped[list[Grade] | None]
    parcels: Mapped[list[Parcel] | None]
    parcel: Mapped[Parcel | None]
    size: Mapped[Size | None]
    origin: Mapped[Origin | None]
    media: Mapped[Media | None]
    attachment: Mapped[Attachment | None]


class Supplier(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    since: Mapped[date | None]
    credit: Mapped[Decimal | None]
    contracts: Mapped[list["Contract"]] = relationship(back_populates="supplier")
    __access__ = [Grant("buying"), Grant("legal")]  # noqa: RUF012


contract_tag = Table(
    "contract_tag",
    ObjectType.metadata,
    Column("contract_id", ForeignKey("contract.id"), primary_key=True),
    Column("tag_id", ForeignKey("tag.id"), primary_key=True),
)


class Contract(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    region: Mapped[str]
    status: Mapped[str] = mapped_column(default="draft")
    margin: Mapped[Decimal | None]
    file: Mapped[Media | None]
    supplier_id: Mapped[str | None] = mapped_column(ForeignKey("supplier.id", ondelete="SET NULL"))
    supplier: Mapped[Supplier | None] = relationship(back_populates="contracts")
    tags: Mapped[list["Tag"]] = relationship(secondary=contract_tag, back_populates="contracts")
    __access__ = [  # noqa: RUF012
        Grant("buying", where=lambda contract, user: contract.region == user.attributes["region"]),
        Grant("legal"),
    ]


class Tag(ObjectType):
    """Its key is numbered by the database."""

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    contracts: Mapped[list[Contract]] = relationship(secondary=contract_tag, back_populates="tags")
    __access__ = [Grant("buying"), Grant("legal")]  # noqa: RUF012


class Delivery(ObjectType):
    id: Mapped[UUID] = mapped_column(primary_key=True)
    crates: Mapped[int]
    contract_id: Mapped[str] = mapped_column(ForeignKey("contract.id", ondelete="CASCADE"))
    __table_args__ = (CheckConstraint("crates > 0", name="some_crates"),)
