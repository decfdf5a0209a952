"""A project of memos and policies, with two writers and a reader, for the MCP tests."""

from helpers import editing, keys

MEMOS = """
class Memo(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    text: Mapped[str | None]
    __access__ = [Grant("writer"), Grant("reader", can=["read"])]

class Policy(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    __access__ = [Grant("writer")]
"""
MEMO_TOOLS = """
from objects import Memo, Policy

@function(edits=[Policy])
def enact(id: str) -> list[OntologyEdit]:
    edits = FoundryClient().ontology.edits()
    edits.objects.Policy.create(id)
    return edits.get_edits()

@function(edits=[Memo])
def send_mail() -> list[OntologyEdit]:
    raise AssertionError("It ran.")
"""
TEAM = """
users.ana.roles = ["writer"]
users.bo.roles = ["writer"]
users.cy.roles = ["reader"]
functions.send_mail = { sandbox = false, roles = ["writer"] }
actions.execute_code_with_edits.roles = ["writer"]
actions.undo.roles = ["writer"]
actions.enact = { roles = ["writer"], approvers = ["reader"] }
"""
EDIT = "execute_code_with_edits"
RANDOM_MEMO = editing("edits.objects.Memo.create(os.urandom(8).hex())")


def memos(project):
    """Return the set of the memos' keys."""
    return set(keys(project.client.ontology.objects.Memo))
