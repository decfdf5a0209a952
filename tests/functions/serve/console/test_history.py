"""The history, undo, and the history of one object."""

import pytest

from browsing import follow, press, text
from firms import open_firm, words_of
from helpers import command, sqlite_only, store_edits
from ontology import OntologyError
from ontology.history import entries

STAFF = """
[users]
jo = { roles = ["chief"] }
al = { roles = ["auditor"] }
sy = { roles = ["scribe"] }
cy = { roles = ["clerk"] }

[functions]
add = { sandbox = false }
retire = { sandbox = false }

[actions.retire]
approvers = ["chief"]
"""


@pytest.fixture(scope="module")
def firm(tmp_path_factory, new_database):
    folder = tmp_path_factory.mktemp("depot")
    with open_firm(folder, STAFF, database=new_database(), name="depot") as firm:
        stock(firm)
        yield firm


def stock(firm):
    store_edits(firm.project, lambda _, edits: [edits.objects.Item.create(n) for n in range(99)])


def edit(firm, *keys, **values):
    """Set some values on these items, and return the action's id."""

    def record(client, edits):
        for key in keys:
            item = edits.objects.Item.edit(client.ontology.objects.Item.get(key))
            for name, value in values.items():
                setattr(item, name, value)

    return store_edits(firm.project, record).id


def add_to_each(firm, keys, **parameters):
    """Run a batch over these items, and return its id."""
    items = firm.project.client.ontology.objects.Item
    chosen = items.where(items._type.cls.object_type.id.in_(list(keys)))
    return firm.project.apply_each("add", "item", chosen, parameters, workers=1).id


def marks(firm, *ids):
    return [firm.project.entry(id).undone for id in ids]


def named_in(page, label):
    return [words_of(each) for each in page.xpath(f".//*[@aria-label='{label}']//li/a")]


def offers_undo(firm, id, user=None):
    return bool(firm.page(f"/history/{id}", user).xpath(f".//a[@href='/history/{id}/undo']"))


def test_a_batch_is_undone_but_for_what_has_changed_which_is_named_before_and_after(firm, visit):
    batch, changed = add_to_each(firm, range(10, 19)), range(11, 17)
    edit(firm, *changed, count=50)
    labels = [f"Item {n}" for n in changed]
    page = visit("jo", "/history")
    assert page.locator(".entries li", has_text="a batch").count() == 1
    page.locator(f"a[href='/history/{batch}']").click()
    follow(page, "Undo")
    assert "3 of 9 actions will be undone" in text(page)
    assert page.get_by_label("Cannot be undone").get_by_role("link").all_inner_texts() == labels
    press(page, "Undo")
    page.reload()
    assert page.get_by_label("Not undone").get_by_role("link").all_inner_texts() == labels
    assert "has had its count changed since, by seed" in text(page)
    assert "nothing was changed" not in text(page).lower()
    assert page.get_by_label("Warnings").count() == 0
    follow(page, "Add: edit 9 Item objects")
    assert page.get_by_label("Partly undone").get_by_role("link").all_inner_texts() == labels
    follow(page, "one by one")
    assert page.locator(".entries li", has_text="Undone").count() == 3


@sqlite_only
def test_each_undo_of_a_chain_turns_the_marks_of_all_before_it(firm):
    undo, first = firm.project.undo, edit(firm, 30, count=1)
    second = undo(first).id
    assert marks(firm, first, second) == ["undone", None]
    assert not offers_undo(firm, first)
    with pytest.raises(OntologyError, match=r"has been undone already\.$"):
        undo(first)
    third = undo(second).id
    assert marks(firm, first, second, third) == ["redone", "undone", None]
    assert "undone, then redone" in words_of(firm.page(f"/history/{first}"))
    fourth = undo(first).id
    expected = [None, "undone", "redone", "undone"]
    assert marks(firm, fourth, third, second, first) == expected
    assert [each.undone for each in firm.project.history(limit=4)] == expected


@sqlite_only
def test_a_batch_counts_the_parts_that_were_undone_singly_and_can_be_undone_again(
    firm, monkeypatch
):
    monkeypatch.setattr(entries, "MOST_WITHOUT_OVERVIEW", 0)  # A large one's state is remembered.
    project, batch = firm.project, add_to_each(firm, range(1, 5))
    [part] = project.history(type="Item", key=4, limit=1)
    project.undo(part.id)
    remaining = named_in(firm.page(f"/history/{batch}"), "Partly undone")
    assert remaining == ["Item 1", "Item 2", "Item 3"]
    assert project.as_user("cy").entry(batch).undone is None
    rest = project.undo(batch)
    assert rest.counts == {"applied": 3}
    assert marks(firm, batch, rest.id) == ["undone", None]
    project.undo(rest.id)
    assert marks(firm, batch, rest.id) == ["partly undone", "undone"]
    assert project.undo(batch).counts == {"applied": 3}


@sqlite_only
def test_a_preview_allows_for_actions_that_build_on_each_other(firm):
    batch = add_to_each(firm, range(3), to=40)
    assert firm.project.preview_undo(batch).warnings[1] == "3 would be undone."
    edit(firm, 40, count=50)
    assert firm.project.preview_undo(batch).warnings[1] == "0 would be undone, and 3 cannot be."
    assert not firm.page(f"/history/{batch}/undo").xpath(".//button[text()='Undo']")


def test_a_batch_is_one_row_on_whichever_page_and_under_any_filter(firm):
    project, older = firm.project, edit(firm, 52, note="refuse")
    batch = add_to_each(firm, range(50, 53))
    between = edit(firm, 52, note=None)
    assert add_to_each(firm, range(50, 53)) == batch
    newer = edit(firm, 51, note="newer")

    def pages(count, **filters):
        ids = [None]
        for _ in range(count):
            ids += [
                x.id
                for x in project.history(group_batches=True, limit=1, before=ids[-1], **filters)
            ]
        return ids[1:]

    assert pages(4) == [newer, batch, between, older]
    assert pages(2, type="Item", key=51) == [newer, batch]
    assert pages(1, action="add") == [batch]
    assert [each.batch for each in project.history(limit=3)] == [None, batch, None]
    assert f"{batch}  " in command("-C", project.folder, "log", "--group-batches").stdout


@sqlite_only
def test_a_row_names_its_objects_and_what_it_undoes_and_is_found_by_the_names_shown(firm):
    firm.project.as_user("jo").undo(edit(firm, 2, 95, note="both"))

    def latest(query, user):
        return words_of(firm.page(f"/history?{query}", user).find(".//ul/li"))

    assert "Item 2, Item 95 · Takes back Seed: edit 2 Item" in latest("action=Undo&user=JO", "al")
    assert "Item 2 · Takes back Seed: edit 1 Item object" in latest("", "cy")


@sqlite_only
def test_undo_is_offered_only_to_those_whose_grants_allow_it(firm):
    counted, noted = edit(firm, 0, count=7), edit(firm, 0, 60, note="x")
    users = ["jo", "al", "sy", "cy"]
    assert [user for user in users if offers_undo(firm, counted, user)] == ["jo", "cy"]
    assert [user for user in users if offers_undo(firm, noted, user)] == ["jo", "sy"]


@sqlite_only
def test_a_preview_says_whose_approval_an_undo_needs(firm):
    id = store_edits(firm.project, lambda _, edits: edits.objects.Tag.create("blue")).id
    needs = "needs approval by someone with the role chief"
    assert needs in firm.project.preview_undo(id).warnings[0]
    assert needs in words_of(firm.page(f"/history/{id}/undo", "cy"))
    firm.post(f"/history/{id}/undo", "cy")
    assert "An undo is waiting for approval" in words_of(firm.page(f"/history/{id}", "cy"))
    assert not offers_undo(firm, id, "cy")


@sqlite_only
def test_a_partial_undo_that_is_approved_names_what_it_leaves_and_shows_no_error(firm):
    project, tags = firm.project, firm.project.client.ontology.objects.Tag
    store_edits(project, lambda _, edits: [edits.objects.Tag.create(name) for name in "xy"])
    chosen = tags.where(tags._type.cls.object_type.id.in_(["x", "y"]))
    batch = project.apply_each("retire", "tag", chosen, workers=1).id
    project.as_user("jo").approve(batch)
    store_edits(project, lambda _, edits: edits.objects.Tag.create("y"))
    undo = project.as_user("cy").undo(batch).id
    response = firm.post(f"/proposals/{undo}/approve", "jo")
    assert response.status_code == 200
    assert "1 action could not be undone" in response.text
    assert "Approved by jo" in response.text


def test_a_link_is_in_the_history_of_both_ends_for_those_who_see_both(firm):
    project = firm.project
    made = store_edits(project, lambda _, edits: edits.objects.Tag.create("red")).id

    def relink(verb, key):
        def record(client, edits):
            tags = edits.objects.Item.edit(client.ontology.objects.Item.get(key)).tags
            getattr(tags, verb)(client.ontology.objects.Tag.get("red"))

        return store_edits(project, record).id

    linked, hidden, unlinked = relink("add", 2), relink("add", 70), relink("remove", 2)

    def ids(user=None, **target):
        return [each.id for each in project.as_user(user).history(**target)]

    assert ids(type="Tag", key="red") == [unlinked, hidden, linked, made]
    assert ids(type="Tag", limit=4) == [unlinked, hidden, linked, made]
    assert ids(type="Item", key=2)[:2] == [unlinked, linked]
    assert ids("cy", type="Tag", key="red") == [unlinked, linked, made]
    rows = firm.page("/objects/Tag/red", "cy").xpath(".//article//tbody/tr")
    assert [words_of(each) for each in rows[:2]] == ["items 2 —", "items — 2"]


@sqlite_only
def test_a_deleted_object_says_so_to_those_who_could_see_it(firm, visit):
    def delete(client, edits):
        edits.objects.Item.delete(client.ontology.objects.Item.get(80))

    edit(firm, 80, note="last words")
    store_edits(firm.project.as_user("jo"), delete)
    page = visit("al", "/objects/Item/80")
    assert "It was deleted by jo on" in text(page)
    assert "last words" in text(page)
    assert "Check the key" in firm.http("cy").get("/objects/Item/80").text
    assert "It was deleted on" in firm.http("al").get("/objects/Item/80/tags").text


@sqlite_only
def test_an_objects_page_leads_to_every_action_and_every_earlier_file(firm):
    for n in range(33):
        edit(firm, 90, file=firm.project.client.ontology.media.upload_media(b"%d" % n, f"{n}.bin"))
    for n in range(30):
        edit(firm, 90, count=n + 1)

    def following(page, name):
        return firm.page(page.xpath(f".//a[text()='{name}']/@href")[0])

    first = firm.page("/objects/Item/90")
    assert first.xpath(".//a[text()='31.bin']")
    [oldest] = following(first, "Older files").xpath(".//a[text()='0.bin']/@href")
    assert firm.http().get(oldest).content == b"0"
    last = following(following(first, "Older actions"), "Older actions")
    assert len(last.findall(".//article")) == 4
    assert firm.http().get(last.xpath(".//article//a[text()='1.bin']/@href")[0]).content == b"1"


@sqlite_only
def test_a_search_and_a_filter_find_only_what_the_user_may_see(firm):
    edit(firm, 1, 91, cost=4711)
    for query in ("search=471", "value=4711"):
        pages = (firm.page(f"/objects/Item?{query}", user) for user in ("jo", "cy", "sy"))
        assert [page.xpath(".//tbody/tr/th/a/text()") for page in pages] == [["1", "91"], ["1"], []]
