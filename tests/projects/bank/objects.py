from sqlalchemy.orm import Mapped, mapped_column

from ontology import Grant, Media, ObjectType


class Account(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    balance: Mapped[int]
    note: Mapped[str | None]
    statement: Mapped[Media | None]
    __access__ = [
        Grant("teller", where=lambda account, user: account.id != "vault", hide=["note"]),
        Grant("manager"),
        Grant("auditor", can=["read"], hide=["balance"]),
    ]


class Loan(ObjectType):
    id: Mapped[int] = mapped_column(primary_key=True)
    amount: Mapped[int]
    file: Mapped[Media | None]
    __access__ = [Grant("teller"), Grant("manager"), Grant("auditor", hide=["amount"])]
