"""The object type of the project that the benchmarks run against."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from ontology import Grant, ObjectType


class Item(ObjectType):
    """An item in stock."""

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    quantity: Mapped[int]
    price: Mapped[float]
    added: Mapped[datetime]
    __access__ = (Grant("staff"), Grant("local", where=lambda item, _user: item.price >= 0))
