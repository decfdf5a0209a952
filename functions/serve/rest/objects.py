"""The routes that read objects."""

from typing import Annotated

from fastapi import Query

from functions.serve.caller import Caller, CurrentCaller, member_of
from functions.serve.rest.aggregations import AggregationRequest, AggregationRunner
from functions.serve.rest.object_sets import SetReader, WholeFilter, WholeSet
from functions.serve.rest.paging import (
    Loading,
    ObjectEncoder,
    OrderBy,
    OrderField,
    PageSize,
    Paging,
    page_of,
)
from functions.serve.routing import ONTOLOGY_PATH, Json, Message, Segment, in_read_pool, router_for
from ontology.client.linked import linked_set
from ontology.client.object_set import ObjectSet
from ontology.errors import InvalidValue

router = router_for("Objects", ONTOLOGY_PATH)


class Selection(Message):
    """The query parameters that choose which properties to return."""

    select: list[str] = []
    exclude_rid: bool = False

    def loading(self) -> Loading:
        return Loading.model_construct(select=self.select, exclude_rid=self.exclude_rid)


class Listing(Selection):
    """The query parameters that choose the properties, the order and the page of a list."""

    order_by: str | None = None
    page_size: PageSize = None
    page_token: str | None = None

    def paging(self) -> Paging:
        """Return the same choices as a request body has them. `orderBy` is like `p.a:desc,p.b`."""
        fields = [each.strip().partition(":") for each in (self.order_by or "").split(",") if each]
        try:
            order = OrderBy(
                fields=[
                    OrderField(field=name.rpartition(".")[2], direction=direction or None)  # type: ignore[arg-type]
                    for name, _, direction in fields
                ]
            )
        except ValueError:
            raise InvalidValue("Write orderBy as p.one:desc,p.other, with 20 at most.") from None
        return Paging.model_construct(None, **vars(self) | {"order_by": order})


class Search(Paging):
    """A request for a page of the objects that match a filter."""

    where: WholeFilter = None


class Load(Paging):
    """A request for a page of an object set."""

    object_set: WholeSet


class AggregateObjects(AggregationRequest):
    """A request to aggregate the objects that match a filter."""

    where: WholeFilter = None


class AggregateSet(AggregationRequest):
    """A request to aggregate an object set."""

    object_set: WholeSet


@router.get("/objects/{type}/{key}")
@in_read_pool
def get_object(
    caller: CurrentCaller,
    ontology: str,
    type: Segment,
    key: Segment,
    asked: Annotated[Selection, Query()],
) -> Json:
    """Return the object with this key."""
    loaded = caller.object_at(type, key)
    return ObjectEncoder(caller, loaded._type, asked.loading())(loaded)


@router.get("/objects/{type}")
@in_read_pool
def list_objects(
    caller: CurrentCaller, ontology: str, type: Segment, asked: Annotated[Listing, Query()]
) -> Json:
    """Return a page of a type's objects."""
    return page_of(caller, caller.all_of(caller.type_named(type)), asked.paging())


@router.post("/objects/{type}/search")
@in_read_pool
def search(caller: CurrentCaller, ontology: str, type: Segment, asked: Search) -> Json:
    """Return a page of the objects that match a filter."""
    objects = caller.all_of(caller.type_named(type))
    return page_of(caller, SetReader(caller).filtered(objects, asked.where), asked)


@router.post("/objects/{type}/count")
@in_read_pool
def count(caller: CurrentCaller, ontology: str, type: Segment) -> Json:
    """Count the objects of a type that the caller may see."""
    return {"count": int(caller.all_of(caller.type_named(type)).count().compute())}


@router.post("/objects/{type}/aggregate")
@in_read_pool
def aggregate(caller: CurrentCaller, ontology: str, type: Segment, asked: AggregateObjects) -> Json:
    """Compute metrics for each group of the objects that match a filter."""
    reader = SetReader(caller)
    objects = reader.filtered(caller.all_of(caller.type_named(type)), asked.where)
    return AggregationRunner(reader, objects).answer(asked)


@router.get("/objects/{type}/{key}/links/{link}")
@in_read_pool
def list_linked_objects(
    caller: CurrentCaller,
    ontology: str,
    type: Segment,
    key: Segment,
    link: Segment,
    asked: Annotated[Listing, Query()],
) -> Json:
    """Return a page of the objects that a link leads to from one object."""
    return page_of(caller, _linked(caller, type, key, link), asked.paging())


@router.get("/objects/{type}/{key}/links/{link}/{linked_key}")
@in_read_pool
def get_linked_object(
    caller: CurrentCaller,
    ontology: str,
    type: Segment,
    key: Segment,
    link: Segment,
    linked_key: Segment,
    asked: Annotated[Selection, Query()],
) -> Json:
    """Return one of the objects that a link leads to from another."""
    loaded = member_of(_linked(caller, type, key, link), linked_key, "LinkedObjectNotFound")
    return ObjectEncoder(caller, loaded._type, asked.loading())(loaded)


@router.post("/objectSets/loadObjects")
@in_read_pool
def load_object_set(caller: CurrentCaller, ontology: str, asked: Load) -> Json:
    """Return a page of an object set."""
    return page_of(caller, SetReader(caller).object_set(asked.object_set), asked)


@router.post("/objectSets/aggregate")
@in_read_pool
def aggregate_object_set(caller: CurrentCaller, ontology: str, asked: AggregateSet) -> Json:
    """Compute metrics for each group of an object set."""
    reader = SetReader(caller)
    return AggregationRunner(reader, reader.object_set(asked.object_set)).answer(asked)


def _linked(caller: Caller, type_name: str, key: str, link_name: str) -> ObjectSet:
    """Return the set that a link leads to from one object, which must exist."""
    link = caller.link_named(caller.type_named(type_name), link_name)
    source = caller.object_at(type_name, key)
    return linked_set(link, source.get_primary_key(), caller.project.store.live)
