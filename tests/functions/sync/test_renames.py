"""Renames and moves, in the folder and in the project."""

import shutil

import pytest

from shared_folder import BY_AGENT, BY_BOTH, BY_PERSON, TEXT, paths


def mark(share, path):
    """Give an object a property that only a recognised rename would keep."""
    share.edit(lambda objects: setattr(objects.Doc.edit(path), "region", "marked"))


def marked(share):
    return [each.path for each in share.docs if each.region == "marked"]


@pytest.fixture
def offer(share):
    share.start("in/offer.txt", "in/other.txt")
    mark(share, "in/offer.txt")
    return share


def test_a_copy_of_a_deleted_file_is_a_rename(offer):
    shutil.copy(offer.root / "in/offer.txt", offer.root / "quote.txt")
    offer.delete("in/offer.txt")
    offer.sync()
    assert marked(offer) == ["quote.txt"]


def test_a_change_of_case_is_a_rename(offer):
    offer.rename("in/offer.txt", "in/Offer.txt")
    offer.sync()
    assert marked(offer) == ["in/Offer.txt"]


def test_a_file_that_is_renamed_and_rewritten_in_place_is_known_by_its_identity(offer):
    if not offer.folder.read("in/offer.txt").identity:
        pytest.skip("this file system records no time of birth")
    offer.store({"in/offer.txt": BY_AGENT})  # A push gives the file a new identity.
    offer.rename("in/offer.txt", "quote.txt")
    offer.write("quote.txt", "all new")
    [pulled] = offer.sync().pulled
    assert pulled.detail == "renamed from in/offer.txt, and edited"
    assert marked(offer) == ["quote.txt"]
    offer.assert_in_step({"quote.txt": "all new", "in/other.txt": "in/other.txt\n"})


@pytest.mark.parametrize(
    ("path", "text", "is_rename"),
    [
        ("in/offer_v2 FINAL.txt", TEXT.replace("one", "1"), True),
        ("in/offer v2.txt", "nothing in common", False),
        ("sent/offer.txt", TEXT + "six\n", True),
        # Each of these may be another offer from the same template.
        ("in/invoice.txt", TEXT + "six\n", False),
        ("in/offer for Bolt.txt", TEXT + "Bolt\n", False),
        ("in/offer 2.txt", TEXT + "six\n", False),
        ("bolt/offer.txt", TEXT.replace("one", "Bolt"), False),
    ],
)
def test_a_new_file_needs_the_same_title_and_like_text_to_be_an_edited_rename(
    offer, path, text, is_rename
):
    offer.delete("in/offer.txt")
    offer.write(path, text)
    offer.sync()
    assert marked(offer) == ([path] if is_rename else [])


def test_a_file_that_office_saved_moves_with_its_folder(offer):
    offer.rename("in", "out")
    offer.save("out/offer.txt", "all new")
    offer.sync()
    assert marked(offer) == ["out/offer.txt"]


def test_another_clients_folder_from_the_same_templates_is_no_move(offer):
    offer.write("bolt/other.txt", offer.in_folder()["in/other.txt"])
    offer.write("bolt/offer.txt", TEXT.replace("one", "Bolt"))
    shutil.rmtree(offer.root / "in")
    offer.sync()
    assert marked(offer) == []


def test_a_file_does_not_follow_one_neighbour_out_of_a_folder_that_stays(offer):
    offer.write("in/stays.txt", "stays")
    offer.rename("in/other.txt", "bolt/other.txt")
    offer.write("bolt/offer.txt", TEXT.replace("one", "Bolt"))
    offer.delete("in/offer.txt")
    offer.sync()
    assert marked(offer) == []


def test_a_save_that_leaves_a_backup_is_an_edit(offer):
    offer.rename("in/offer.txt", "in/backup of offer.txt")
    offer.write("in/offer.txt", BY_PERSON)
    assert [each.detail for each in offer.sync().pulled] == ["added", "edited"]
    assert marked(offer) == ["in/offer.txt"]


def test_equal_files_are_not_paired_by_guessing(share):
    for name in ("a.txt", "b.txt"):
        share.write(name, TEXT)
    share.sync()
    mark(share, "a.txt")
    share.write("c.txt", TEXT)
    share.delete("a.txt", "b.txt")
    assert [each.detail for each in share.sync().pulled] == ["deleted", "deleted", "added"]
    assert marked(share) == []


def test_the_projects_edit_follows_a_file_that_was_renamed_and_edited(offer):
    offer.rename("in/offer.txt", "in/offer v2.txt")
    offer.write("in/offer v2.txt", BY_PERSON)
    receipt = offer.store({"in/offer.txt": BY_AGENT})
    assert "moved or deleted" in receipt.warnings[0]
    assert paths(offer.project.preview_sync().merged) == ["in/offer v2.txt"]
    assert paths(offer.sync().merged) == ["in/offer v2.txt"]
    offer.assert_in_step({"in/offer v2.txt": BY_BOTH, "in/other.txt": "in/other.txt\n"})


def test_a_conflict_follows_its_file(offer):
    offer.save("in/offer.txt", "the person's")
    offer.store({"in/offer.txt": "the agent's"})
    offer.rename("in/offer.txt", "quote.txt")
    assert paths(offer.sync().conflicts) == marked(offer) == ["quote.txt"]


def test_an_object_is_not_deleted_while_its_renamed_file_is_open(offer):
    offer.rename("in/offer.txt", "quote.txt")
    offer.write(".~lock.quote.txt#", "")
    assert paths(offer.sync().waiting) == ["in/offer.txt", "quote.txt"]
    offer.delete(".~lock.quote.txt#")
    offer.sync()
    assert marked(offer) == ["quote.txt"]


@pytest.mark.parametrize("path", ["quote.txt", "out/offer.txt"])
def test_an_object_is_not_deleted_while_its_moved_file_is_being_written(offer, path):
    if path == "quote.txt":
        offer.rename("in/offer.txt", path)
    else:  # A move between two drives is a copy and a deletion.
        offer.write(path, TEXT)
        offer.delete("in/offer.txt")
    with (offer.root / path).open("a"):
        assert paths(offer.sync().waiting) == ["in/offer.txt", path]
    offer.sync()
    assert marked(offer) == [path]


def test_a_rename_that_the_project_cannot_take_deletes_nothing(offer):
    offer.rename("in/offer.txt", "refused.txt")
    report = offer.sync()
    assert "renamed to refused.txt" in report.conflicts[0].detail
    assert paths(report.waiting) == ["refused.txt"]
    assert marked(offer) == ["in/offer.txt"]


def test_a_rename_in_the_project_moves_the_file_and_is_no_deletion(share):
    names = [f"{number}.txt" for number in range(5)]
    share.start(*names)
    (share.root / "1.txt").chmod(0o600)
    moved = {f"done/{name}": text for name, text in share.in_folder().items()}
    assert not share.store(dict.fromkeys(names) | moved).warnings
    share.assert_in_step(moved)
    assert (share.root / "done/1.txt").stat().st_mode & 0o777 == 0o600
