from datetime import date, datetime
from decimal import Decimal

from sqlalchemy import CheckConstraint, ForeignKey, Numeric, String, func
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ontology import Grant, Media, ObjectType


class Customer(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    contracts: Mapped[list["Contract"]] = relationship(back_populates="customer")
    __access__ = [Grant("sales", can=["read"]), Grant("legal")]

    def shout(self):
        return self.name.upper()


class Contract(ObjectType):
    """An agreement with a customer."""

    id: Mapped[str] = mapped_column(primary_key=True)
    region: Mapped[str]
    margin: Mapped[Decimal | None]
    file: Mapped[Media | None]
    customer_id: Mapped[str | None] = mapped_column(ForeignKey("customer.id"))
    customer: Mapped[Customer | None] = relationship(back_populates="contracts")
    __access__ = [
        Grant(
            "sales",
            can=["read", "edit"],
            hide=["margin"],
            where=lambda contract, user: contract.region == user.attributes["region"],
        ),
        Grant("legal"),
    ]


class Clause(ObjectType):
    id: Mapped[int] = mapped_column(primary_key=True)
    contract_id: Mapped[str] = mapped_column(ForeignKey("contract.id", ondelete="CASCADE"))
    parent_id: Mapped[int | None] = mapped_column(ForeignKey("clause.id", ondelete="SET NULL"))
    status: Mapped[str] = mapped_column(default="draft", onupdate="revised")
    weight: Mapped[int] = mapped_column(server_default="7")
    added: Mapped[datetime] = mapped_column(server_default=func.now())
    __table_args__ = (CheckConstraint("weight > 0", name="weight_is_positive"),)


class SampleValue(ObjectType):
    id: Mapped[int] = mapped_column(primary_key=True)
    text: Mapped[str | None]
    code: Mapped[str | None] = mapped_column(String(3))
    whole: Mapped[int | None]
    real: Mapped[float | None]
    exact: Mapped[Decimal | None]
    money: Mapped[Decimal | None] = mapped_column(Numeric(6, 2))
    flag: Mapped[bool | None]
    day: Mapped[date | None]
    moment: Mapped[datetime | None]
