from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal

from functions.api import OntologyEdit, UserFacingError, function
from ontology import Media
from ontology_sdk import FoundryClient
from ontology_sdk.ontology.object_sets import ItemObjectSet
from ontology_sdk.ontology.objects import Item

ontology = FoundryClient().ontology


@dataclass
class Terms:
    rate: Decimal
    start: date
    signed: datetime
    scan: Media


@function
def double(item: Item) -> list[OntologyEdit]:
    print(f"on the shelf {item.shelf}")
    if item.price < 0:
        raise UserFacingError(f"The price {item.price} is negative.")
    edits = ontology.edits()
    edits.objects.Item.edit(item).price = item.price * 2
    return edits.get_edits()


@function
def clear(items: ItemObjectSet) -> list[OntologyEdit]:
    edits = ontology.edits()
    for item in items:
        edits.objects.Item.edit(item).price = 1
    return edits.get_edits()


@function
def record_terms(item: Item, terms: Terms) -> list[OntologyEdit]:
    scan = terms.scan.get_media_content().read()
    edits = ontology.edits()
    edits.objects.Item.edit(item).note = repr((terms.rate, terms.start, terms.signed, scan))
    return edits.get_edits()


@function
def restock(items: list[Item]) -> list[OntologyEdit]:
    edits = ontology.edits()
    for item in items:
        edits.objects.Order.create(amount=item.price)
    return edits.get_edits()
