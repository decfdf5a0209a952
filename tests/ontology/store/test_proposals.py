import json

import pytest

from functions import Project
from helpers import apply, command, copy_project, plain_sql, preview
from ontology import OntologyError


def loans(bank):
    return list(bank.client.ontology.objects.Loan)


@pytest.fixture
def proposed(bank):
    return bank.as_user("tia").apply("lend", {"account": "a"})


def test_approving_commits_the_very_edits_and_uploads_once(bank, proposed):
    assert proposed.status == "proposed"
    assert loans(bank) == []
    with Project.open(bank.folder, user="max") as elsewhere:
        receipt = elsewhere.approve(proposed.id)
        with pytest.raises(OntologyError, match="already been applied"):
            elsewhere.approve(proposed.id)
    [loan], shown = loans(bank), proposed.changes[0].after
    assert receipt.status == "applied"
    assert loan.amount == shown["amount"]
    assert loan.file.get_media_content().read() == shown["file"].get_media_content().read()
    entry = bank.log.entry(receipt.id)
    assert entry.user == "tia"
    assert entry.decided_by == "max"
    assert entry.output == "balance 100\n"


def test_who_may_approve(bank, proposed):
    own = bank.as_user("max").apply("lend", {"account": "vault"})
    owners = bank.apply("lend", {"account": "a"})
    for user, id, said in (
        ("max", own.id, "their own"),
        (None, owners.id, "their own"),
        ("tia", own.id, "not permitted to approve"),
        ("ada", proposed.id, "cannot read all"),
    ):
        with pytest.raises(OntologyError, match=said):
            bank.as_user(user).approve(id)
    assert bank.as_user("mo").approve(own.id).status == "applied"


def test_the_submitters_permissions_are_checked_anew(bank, proposed, tmp_path):
    url = bank.store.database.url.render_as_string()
    staff = '[users]\ntia = { roles = [] }\nmax = { roles = ["manager"] }'
    with Project.open(
        copy_project("bank", tmp_path, f'database = "{url}"\n{staff}'), user="max"
    ) as p:
        with pytest.raises(OntologyError, match="tia is not permitted"):
            p.approve(proposed.id, anyway=True)
        assert p.log.entry(proposed.id).status == "proposed"


def test_anyway_overrides_moved_reads_but_never_moved_writes(bank, proposed):
    manager = bank.as_user("max")
    plain_sql(bank, "UPDATE account SET balance = 5 WHERE id = 'a'")
    with pytest.raises(OntologyError, match=r"stale.*Account 'a'.*--anyway"):
        manager.approve(proposed.id)
    key = manager.approve(proposed.id, anyway=True).changes[0].key
    edit = apply(bank.as_user("tia"), f"edits.objects.Loan.edit({key}).amount = 1")
    plain_sql(bank, "UPDATE loan SET amount = 2")
    with pytest.raises(OntologyError, match=rf"stale.*amount of Loan {key}"):
        manager.approve(edit.id, anyway=True)


def test_every_route_to_a_guarded_type_needs_approval(bank, proposed, tmp_path):
    applied = bank.as_user("max").approve(proposed.id)
    code = "edits.objects.Loan.create(amount=1)"
    (tmp_path / "a.csv").write_text("amount\n1")
    imported = command("-C", bank.folder, "import", "Loan", tmp_path / "a.csv", "--json")
    receipts = [apply(bank, code), bank.commit(preview(bank, code)), bank.undo(applied.id)]
    assert [each.status for each in receipts] + [json.loads(imported.stdout)["status"]] == [
        "proposed"
    ] * 4
    validation = bank.client.ontology.actions.lend(account="a").validation
    assert "needs approval" in validation.submission_criteria[0].configured_failure_message
    assert len(loans(bank)) == 1
    assert apply(bank, "edits.objects.Account.edit('a').note = 'x'").status == "applied"


def test_the_command_line_lists_shows_and_rejects_with_a_reason(bank, proposed):
    def run(user, *arguments):
        return command("-C", bank.folder, "--as", user, *arguments)

    assert proposed.id in run("max", "proposals").stdout
    assert "def lend" in run("max", "proposals", proposed.id).stdout
    assert run("max", "reject", proposed.id, "--reason", "Too much.").exit_code == 0
    assert "Too much." in run("tia", "log", proposed.id).stdout
    assert "already been rejected" in run("mo", "approve", proposed.id).stderr
    assert run("max", "proposals").stdout == ""
    assert loans(bank) == []


def test_the_owner_of_a_project_without_users_reviews_their_agent(tmp_path):
    settings = '[actions.execute_code_with_edits]\napprovers = ["owner"]'
    with Project.open(copy_project("bank", tmp_path, settings)) as project:
        proposal = apply(project, "edits.objects.Loan.create(amount=1)")
        assert proposal.status == "proposed"
        assert project.approve(proposal.id).status == "applied"


def test_every_undo_in_a_chain_needs_the_first_actions_approvers(tmp_path):
    settings = '[actions.execute_code_with_edits]\napprovers = ["owner"]'
    with Project.open(copy_project("bank", tmp_path, settings)) as project:
        receipt = apply(project, "edits.objects.Loan.create(amount=1)")
        for _ in range(3):
            receipt = project.undo(project.approve(receipt.id).id)
            assert receipt.status == "proposed"
