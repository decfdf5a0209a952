"""Types with a property of every kind, for the tests of the console's forms."""

import enum
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal

from sqlalchemy import ForeignKey, Numeric, String
from sqlalchemy.orm import Mapped, mapped_column

from ontology import Grant, Media, ObjectType


class Speed(enum.Enum):
    SLOW = "slow"
    FAST = "fast"


@dataclass
class Line:
    item: str
    quantity: int = 1
    packed_at: datetime | None = None


class Supplier(ObjectType):
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    region: Mapped[str]
    __access__ = [
        Grant("buyer", can=["read"], where=lambda supplier, _: supplier.region == "EU"),
        Grant("boss"),
    ]


class Order(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    title: Mapped[str]
    code: Mapped[str | None] = mapped_column(String(4))
    notes: Mapped[str | None]
    total: Mapped[Decimal | None] = mapped_column(Numeric(10, 2), doc="In euros.")
    weight: Mapped[float | None]
    margin: Mapped[int | None]
    is_paid: Mapped[bool | None]
    due: Mapped[date | None]
    placed_at: Mapped[datetime | None]
    speed: Mapped[Speed | None]
    lines: Mapped[list[Line] | None]
    supplier_id: Mapped[int | None] = mapped_column(ForeignKey(Supplier.id))
    file: Mapped[Media | None]
    __access__ = [
        Grant("buyer", hide=["margin"]),
        Grant("packer", can=["read", "edit"], edit_only=["weight"]),
        Grant("weigher", can=["read", "edit"], via=["add_weight"]),
        Grant("boss"),
    ]
