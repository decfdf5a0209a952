from sqlalchemy.orm import Mapped, mapped_column

from ontology import ObjectType


class Note(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
