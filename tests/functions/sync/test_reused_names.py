"""Names that are used again or swapped in the folder, and files that the project renames."""

import pytest

from functions.sync.recorder import Recorder
from helpers import store_edits
from shared_folder import killed_at, paths


def contract(client, days=30, fee=10):
    return f"Client: {client}\nSigned by both of us\nTerm: {days} days\nAs agreed\nFee: {fee}\n"


def invoiced(share):
    return share.project.client.ontology.objects.Invoice.get(1).doc


@pytest.fixture
def acme(share):
    """A folder in which current.txt, which has an invoice, is Acme's contract."""
    share.write("current.txt", contract("Acme"))
    share.write("bolt.txt", contract("Bolt"))
    share.sync()
    if not share.folder.identity("current.txt"):
        pytest.skip("this file system records no time of birth")
    store_edits(share.project, lambda _, edits: edits.objects.Invoice.create(1, doc="current.txt"))
    return share


def swap(share):
    for old, new in [("current.txt", "x"), ("bolt.txt", "current.txt"), ("x", "bolt.txt")]:
        share.rename(old, new)


@pytest.mark.parametrize("fee", [10, 20])
def test_an_edit_follows_a_file_whose_name_is_used_again(acme, fee):
    acme.rename("current.txt", "acme.txt")
    acme.write("acme.txt", contract("Acme", fee=fee))
    acme.write("current.txt", contract("Zenith"))
    receipt = acme.store({"current.txt": contract("Acme", 45)})
    assert "another file has its name" in receipt.warnings[0]
    preview, report = acme.project.preview_sync(), acme.sync()
    assert paths(report.pulled) == paths(preview.pulled) == ["acme.txt", "current.txt"]
    others = {"bolt.txt": contract("Bolt"), "current.txt": contract("Zenith")}
    acme.assert_in_step(others | {"acme.txt": contract("Acme", 45, fee)})
    assert invoiced(acme) == "acme.txt"
    acme.project.undo(receipt.id)
    acme.assert_in_step(others | {"acme.txt": contract("Acme", 30, fee)})


@pytest.mark.parametrize("is_killed", [False, True])
def test_objects_follow_two_files_that_swap_names(acme, is_killed):
    receipt = acme.store({"current.txt": contract("Acme", 45)})
    swap(acme)
    preview = acme.project.preview_sync()
    assert [x.detail for x in preview.pulled] == [
        "renamed from current.txt",
        "renamed from bolt.txt",
    ]
    if is_killed:
        with killed_at(Recorder, "agree", after=True):
            acme.sync()
    assert paths(acme.sync().pulled) == ["bolt.txt", "current.txt"]
    assert invoiced(acme) == "bolt.txt"
    acme.project.undo(receipt.id)
    acme.assert_in_step({"bolt.txt": contract("Acme"), "current.txt": contract("Bolt")})


def test_objects_follow_a_chain_of_renames_or_all_wait(acme):
    acme.rename("current.txt", "refused.txt")
    acme.rename("bolt.txt", "current.txt")
    assert paths(acme.sync().conflicts) == ["current.txt"]
    assert acme.in_project() == {"current.txt": contract("Acme"), "bolt.txt": contract("Bolt")}
    acme.rename("refused.txt", "acme.txt")
    acme.sync()
    acme.assert_in_step({"acme.txt": contract("Acme"), "current.txt": contract("Bolt")})
    assert invoiced(acme) == "acme.txt"


def test_a_reused_name_waits_while_the_renamed_file_is_open(acme):
    acme.rename("current.txt", "acme.txt")
    acme.write("~$acme.txt", "")
    acme.write("current.txt", contract("Zenith"))
    assert paths(acme.sync().waiting) == ["acme.txt", "current.txt"]
    acme.delete("~$acme.txt")
    acme.sync()
    assert invoiced(acme) == "acme.txt"


@pytest.mark.parametrize("how", ["saved and renamed", "overwritten"])
def test_an_edit_is_not_merged_into_what_may_be_another_document(acme, how):
    if how == "overwritten":
        acme.rename("bolt.txt", "current.txt")
    else:
        acme.save("acme.txt", contract("Acme", fee=20))
        acme.save("current.txt", contract("Zenith"))
    acme.store({"current.txt": contract("Acme", 45)})
    assert "another document" in acme.sync().conflicts[0].detail
    acme.save("current.txt", contract("Zenith", fee=30))
    assert paths(acme.sync().conflicts) == ["current.txt"]
    acme.project.settle("current.txt", "folder")
    assert acme.in_project()["current.txt"] == contract("Zenith", fee=30)


def test_a_copy_does_not_take_the_object_of_a_file_that_was_then_saved(acme):
    acme.write("acme.txt", contract("Acme"))
    acme.save("current.txt", contract("Acme", fee=20))
    assert [each.detail for each in acme.sync().pulled] == ["added", "edited"]
    assert invoiced(acme) == "current.txt"


def test_a_save_by_office_is_merged_at_once_beside_an_unrelated_new_file(acme):
    acme.write("notes.txt", "Call Acme about the fee of 10")
    acme.save("current.txt", contract("Acme", fee=20))
    assert acme.store({"current.txt": contract("Acme", 45)}).written == ["current.txt"]
    assert acme.in_folder()["current.txt"] == contract("Acme", 45, 20)


@pytest.mark.parametrize("is_open", [False, True])
def test_a_persons_edit_follows_a_file_that_the_project_renames(acme, is_open):
    acme.save("bolt.txt", contract("Bolt", fee=20))
    if is_open:
        acme.write("~$bolt.txt", "")
    acme.store({"bolt.txt": None, "done/bolt.txt": contract("Bolt")})
    if is_open:
        assert sorted(acme.in_folder()) == ["bolt.txt", "current.txt"]
        acme.delete("~$bolt.txt")
        assert paths(acme.project.preview_sync().pushed) == ["done/bolt.txt"]
        acme.sync()
    edited = {"done/bolt.txt": contract("Bolt", fee=20)}
    acme.assert_in_step({"current.txt": contract("Acme")} | edited)
