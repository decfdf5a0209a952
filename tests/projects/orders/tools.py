"""Actions with a parameter of every kind, for the tests of the console's forms."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Annotated, Any, Literal

from objects import Line, Order, Speed, Supplier
from pydantic import Field

from functions.api import Media, OntologyEdit, UserFacingError, function
from ontology_sdk import FoundryClient
from ontology_sdk.ontology.object_sets import SupplierObjectSet


@dataclass
class Stop:
    town: str
    tags: list[str] = field(default_factory=lambda: ["usual"])
    then: "Stop | None" = None


@function
def place_order(
    id: str,
    supplier: Supplier,
    total: Annotated[Decimal, Field(gt=0)],
    lines: list[Line],
    placed_at: datetime,
    speed: Speed = Speed.SLOW,
    is_paid: bool = False,
    file: Media | None = None,
) -> list[OntologyEdit]:
    """Order goods from a supplier.

    Args:
        total: In euros, with tax.
    """
    if total > 1000:
        raise UserFacingError("That is over the budget.")
    edits = FoundryClient().ontology.edits()
    order = edits.objects.Order.create(id, title=f"From {supplier.name}", supplier_id=supplier.id)
    order.total, order.lines, order.placed_at = total, lines, placed_at
    order.speed, order.is_paid, order.file = speed, is_paid, file
    return edits.get_edits()


@function
def describe(
    order: Order,
    text: str | None,
    count: int = 3,
    ratio: float | None = None,
    day: date = date(2030, 1, 31),
    size: Literal["S", "L"] | None = None,
    is_urgent: bool | None = None,
    prices: dict[str, Decimal] | None = None,
    span: tuple[int, str] = (1, "week"),
    route: Stop | None = None,
    ranked: list[Supplier] | None = None,
    asked: SupplierObjectSet | None = None,
    files: list[Media] | None = None,
    raw: bytes | None = None,
    extra: Any = None,
) -> list[OntologyEdit]:
    """Write into an order's notes each parameter that is not None."""
    ranked = ranked and [each.name for each in ranked]
    asked = asked if asked is None else sorted(each.name for each in asked)
    files = files and [each.get_media_content().read() for each in files]
    given = {name: x for name, x in locals().items() if name != "order" and x is not None}
    edits = FoundryClient().ontology.edits()
    edits.objects.Order.edit(order).notes = "\n".join(f"{x}={given[x]!r}" for x in sorted(given))
    return edits.get_edits()


@function
def add_weight(order: Order, stamp: bool = False) -> list[OntologyEdit]:
    """Add a kilogram to an order, which fails if it has no weight."""
    edits = FoundryClient().ontology.edits()
    edits.objects.Order.edit(order).weight = order.weight + 1
    if stamp:
        edits.objects.Order.edit(order).placed_at = datetime.now(UTC)
    return edits.get_edits()


@function
def attach(order: Order, file: Media) -> list[OntologyEdit]:
    """Store a file with an order, with its text in capitals."""
    client = FoundryClient()
    edits = client.ontology.edits()
    content = file.get_media_content().read().upper()
    filename = file.get_media_metadata().path
    edits.objects.Order.edit(order).file = client.ontology.media.upload_media(content, filename)
    return edits.get_edits()


@function
def chase(order: Order) -> list[OntologyEdit]:
    """Remind the supplier of an order."""
    edits = FoundryClient().ontology.edits()
    edits.objects.Order.edit(order).title = order.title + "!"
    return edits.get_edits()
