"""The peer for the server benchmark: FastAPI on the ORM, with no tokens, grants or logging."""

import os
from datetime import datetime

import sqlalchemy as sa
from fastapi import FastAPI
from pydantic import BaseModel
from sqlalchemy.orm import Session

from benchmarks.peers import Item

app = FastAPI()
engine = sa.create_engine(os.environ["DATABASE"])


class ItemOut(BaseModel, from_attributes=True):
    """An item as the routes return it."""

    id: int
    name: str
    quantity: int
    price: float
    added: datetime


@app.get("/items/{key}", response_model=ItemOut)
def get_item(key: int):
    with Session(engine) as session:
        return session.get(Item, key)


@app.get("/items", response_model=list[ItemOut])
def list_items():
    with Session(engine) as session:
        return session.scalars(sa.select(Item).order_by(Item.id).limit(1000)).all()
