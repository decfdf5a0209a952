from sqlalchemy.orm import Mapped, mapped_column

from ontology import Grant, Media, ObjectType


class Item(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    price: Mapped[int]
    shelf: Mapped[str] = mapped_column(default="front")
    note: Mapped[str | None]
    sheet: Mapped[Media | None]
    __access__ = [Grant("buyer"), Grant("manager", where=lambda item, user: item.shelf != "safe")]


class Order(ObjectType):
    id: Mapped[int] = mapped_column(primary_key=True)
    amount: Mapped[int]
    __access__ = [Grant("buyer"), Grant("manager")]
