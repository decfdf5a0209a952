"""The actions that the pinned databases have recorded."""

from datetime import date
from decimal import Decimal

from functions import documents
from functions.api import OntologyEdit, UserFacingError, function
from ontology_sdk import FoundryClient
from ontology_sdk.ontology.object_sets import ContractObjectSet
from ontology_sdk.ontology.objects import Contract, Supplier


@function(edits=[Supplier])
def add_supplier(id: str, name: str, since: date, credit: Decimal) -> list[OntologyEdit]:
    """Create a supplier."""
    edits = FoundryClient().ontology.edits()
    edits.objects.Supplier.create(id, name=name, since=since, credit=credit)
    print("Added", name)
    return edits.get_edits()


@function
def set_status(contract: Contract, status: str) -> list[OntologyEdit]:
    """Set the status of a contract."""
    return changed(contract, "status", status)


@function
def set_statuses(contracts: ContractObjectSet, status: str) -> list[OntologyEdit]:
    """Set the status of several contracts."""
    return [edit for each in contracts for edit in changed(each, "status", status)]


@function
def raise_margin(contract: Contract, by: Decimal) -> list[OntologyEdit]:
    """Add to the margin of a contract, which must have one."""
    if contract.margin is None:
        raise UserFacingError("It has no margin.")
    return changed(contract, "margin", contract.margin + by)


@function
def archive(contract: Contract) -> list[OntologyEdit]:
    """Archive a contract, once that is approved."""
    return changed(contract, "status", "archived")


@function
def reword(contract: Contract, old: str, new: str) -> list[OntologyEdit]:
    """Replace words in a contract's file, once that is approved, after reads of several kinds."""
    objects, p = FoundryClient().ontology.objects, Contract.object_type
    near = objects.Contract.where((p.region == "EU") & (p.id.in_(["eu-1"]) | ~p.margin.is_null()))
    print(contract.supplier().name, near.count().compute(), near.sum(p.margin).compute())
    print([each.id for each in near.order_by(p.margin.desc()).take(5)])
    print([each.name for each in near.search_around_tags().iterate()])
    print(len(near.group_by(p.status.exact()).count().compute().data))
    return changed(contract, "file", documents.replace(contract.file, {old: new}))


def changed(contract, name, value):
    edits = FoundryClient().ontology.edits()
    setattr(edits.objects.Contract.edit(contract), name, value)
    return edits.get_edits()
