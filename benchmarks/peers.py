"""The peers of the functions in `project/tools.py`: the same work with SQLAlchemy and pandas."""

from datetime import datetime

import pandas
import sqlalchemy as sa
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column


class Base(DeclarativeBase):
    """The declarative base of the peers' model."""


class Item(Base):
    """The ORM's mapping of the table that the project's `Item` type uses."""

    __tablename__ = "item"
    id: Mapped[int] = mapped_column(sa.BigInteger, primary_key=True)
    name: Mapped[str]
    quantity: Mapped[int] = mapped_column(sa.BigInteger)
    price: Mapped[float]
    added: Mapped[datetime] = mapped_column(sa.DateTime(timezone=True))


def iterate(engine):
    with Session(engine) as session:
        items = session.scalars(sa.select(Item).execution_options(yield_per=2000))
        return sum(item.quantity for item in items)


def dataframe(engine):
    return pandas.read_sql(sa.select(Item.__table__), engine)["quantity"].sum()


def gets(engine, keys):
    with Session(engine) as session:
        return sum(session.get(Item, key).quantity for key in keys)


def restock(engine, below):
    with Session(engine) as session, session.begin():
        items = session.scalars(sa.select(Item).where(Item.id < below)).all()
        for item in items:
            item.quantity += 1
    return len(items)


def bump(engine, key):
    with Session(engine) as session, session.begin():
        session.get(Item, key, with_for_update=True).quantity += 1
