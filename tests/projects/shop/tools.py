from __future__ import annotations

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from functions.api import Binary, Integer, Media, OntologyEdit, UserFacingError, function
from ontology_sdk import FoundryClient
from ontology_sdk.ontology.objects import Contract, Customer

client = FoundryClient()


@function(edits=[Contract])
def move(contract: Contract, region: str) -> list[OntologyEdit]:
    """Move a contract to a region.

    Args:
        contract: The contract's id.
        region: Where it goes.
    """
    print("moving", contract.id)
    edits = FoundryClient().ontology.edits()
    edits.objects.Contract.edit(contract).region = region
    return edits.get_edits()


@function(edits=[Contract])
def raise_margin(contract: Contract) -> list[OntologyEdit]:
    edits = client.ontology.edits()
    edits.objects.Contract.edit(contract).margin = contract.margin + 1
    return edits.get_edits()


@function(edits=[Contract])
def attach(contract: Contract, file: Media) -> list[OntologyEdit]:
    edits = client.ontology.edits()
    edits.objects.Contract.edit(contract).file = file
    return edits.get_edits()


@function(edits=[Contract])
def drop(contract: Contract) -> list[OntologyEdit]:
    edits = client.ontology.edits()
    edits.objects.Contract.delete(contract)
    return edits.get_edits()


@function(edits=[Contract])
def rename_undeclared(customer: Customer) -> list[OntologyEdit]:
    edits = client.ontology.edits()
    edits.objects.Customer.edit(customer).name = "Changed"
    return edits.get_edits()


@function(edits=[Contract])
def forgetful() -> list[OntologyEdit]:
    client.ontology.edits().objects.Contract.edit("c-1").region = "UK"


@function(api_name="inRegion")
def in_region(region: str) -> list[Contract]:
    return list(client.ontology.objects.Contract.where(Contract.object_type.region == region))


@function()
async def add(a: Integer, b: Integer = 1) -> Integer:
    await asyncio.sleep(0)
    return a + b


@function
def count_to(last: int) -> Iterable[int]:
    yield from range(1, last + 1)


@dataclass
class Quote:
    price: Decimal
    valid_until: date
    stamp: Binary


@function(beta=True)
def echo(quote: Quote, note: str | None) -> tuple[Quote, str | None]:
    return quote, note


@function
def wrong_result() -> int:
    return "many"


@function
def refuse() -> str:
    raise UserFacingError("Not on a Sunday.")


@function
def divide(by: int) -> float:
    print("dividing")
    return 1 / by
