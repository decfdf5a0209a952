import random
import time

from functions.api import OntologyEdit, UserFacingError, function
from ontology_sdk import FoundryClient
from ontology_sdk.ontology.objects import Account, Loan

ontology = FoundryClient().ontology


@function(edits=[Account])
def transfer(source: Account, target: Account, pause: float = 0) -> list[OntologyEdit]:
    time.sleep(pause)
    edits = ontology.edits()
    edits.objects.Account.edit(source).balance = source.balance - 1
    edits.objects.Account.edit(target).balance = target.balance + 1
    print("moved")
    return edits.get_edits()


@function
def total() -> int:
    return sum(ontology.objects.Account.get(key).balance for key in "abc")


@function(edits=[Account])
def withdraw(key: str, amount: int, by: str = "sum", pause: float = 0) -> list[OntologyEdit]:
    """Any account may be overdrawn, but not all of them together."""
    accounts = ontology.objects.Account
    totals = {
        "sum": lambda: accounts.sum(Account.balance).compute(),
        "scan": lambda: sum(each.balance for each in accounts),
        "get": total,
    }
    if totals[by]() < amount:
        raise UserFacingError("Not enough money.")
    time.sleep(pause)
    edits = ontology.edits()
    edits.objects.Account.edit(key).balance -= amount
    return edits.get_edits()


@function(edits=[Loan])
def lend(account: Account) -> list[OntologyEdit]:
    edits = ontology.edits()
    file = ontology.media.upload_media(random.randbytes(9), "terms.bin")
    edits.objects.Loan.create(amount=account.balance + random.randrange(10**9), file=file)
    print(f"balance {account.balance}")
    return edits.get_edits()
