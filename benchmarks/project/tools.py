"""The functions that the benchmarks time. Each has a peer of the same name in `peers.py`."""

from functions.api import OntologyEdit, function
from ontology_sdk import FoundryClient
from ontology_sdk.ontology.objects import Item

client = FoundryClient()


@function
def iterate() -> int:
    return sum(item.quantity for item in client.ontology.objects.Item.iterate())


@function
def dataframe() -> int:
    return client.ontology.objects.Item.to_dataframe()["quantity"].sum()


@function
def gets(keys: list[int]) -> int:
    return sum(client.ontology.objects.Item.get(key).quantity for key in keys)


@function(edits=[Item])
def restock(below: int) -> list[OntologyEdit]:
    edits = client.ontology.edits()
    for item in client.ontology.objects.Item.where(Item.object_type.id < below):
        edits.objects.Item.edit(item).quantity = item.quantity + 1
    return edits.get_edits()


@function(edits=[Item])
def bump(item: Item) -> list[OntologyEdit]:
    edits = client.ontology.edits()
    edits.objects.Item.edit(item).quantity = item.quantity + 1
    return edits.get_edits()
