"""What each kind of field gives an action, and what forms do when something goes wrong."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from filling import ORDER_STAFF, Page, change_order, new_order, open_orders
from functions.serve.previews import Previews
from helpers import plain_sql

DEFAULTS = ["count=3", "day=datetime.date(2030, 1, 31)", "span=(1, 'week')"]
AN_ORDER = {"id": "new", "supplier": "2", "total": "5", "placed_at": "2030-01-01T10:00"}


@pytest.fixture(scope="module")
def firm(tmp_path_factory):
    settings = ORDER_STAFF + "[limits]\nmedia_mb = 0.01\nrequest_mb = 0.05\nuploads_mb = 0.1\n"
    with open_orders(tmp_path_factory.mktemp("orders"), settings) as firm:
        yield firm


@pytest.fixture
def order(firm, request):
    """A new order, as a function that loads it."""
    return new_order(firm.project, request.node.name, weight=1)


def form_for(firm, action, order, user="kim"):
    return Page.at(firm, f"/actions/{action}?order={order().id}", user)


def add_row(page, name):
    """Press a list's Add button, and return the page and the name of the new row."""
    page = page.press(f"{name}:add")
    return page, f"{name}.{page.values[f'{name}~row'][-1]}"


def test_each_user_is_offered_only_what_they_may_do(firm, order):
    def links(address, user):
        return {each.text for each in firm.page(address, user).iter("a")}

    assert links("/actions", None) - links("/actions", "bea") == {"Chase"}
    assert links("/actions", "bea") - links("/actions", "pat") == {"Place order"}
    assert links("/actions", "viv") == {"Add weight"}
    assert "run Python code" in links("/actions", "pat")
    assert Page.at(firm, "/actions/place_order", "pat").status == 403
    assert "Edit" in links("/objects/Supplier/2", "kim")
    assert "Edit" not in links("/objects/Supplier/2", "bea")
    assert "Describe (as Asked)" in links("/objects/Supplier/2", "bea")
    assert Page.at(firm, "/edit/Supplier/2", "bea").status == 403
    fields = Page.at(firm, f"/edit/Order/{order().id}", "pat").values
    assert [name for name in fields if name.endswith("~seen")] == ["weight~seen"]
    assert firm.page(f"/objects/Order/{order().id}", "pat").find(".//form") is None


def test_blank_fields_give_defaults_or_none_and_a_tick_gives_an_empty_value(firm, order):
    form = form_for(firm, "describe", order)
    form.press("preview").press("apply")
    assert order().notes.splitlines() == DEFAULTS
    empty = {f"{name}~empty": "yes" for name in ("text", "prices", "ranked", "asked", "files")}
    form.press("preview", empty).press("apply")
    expected = ["text=''", "prices={}", "ranked=[]", "asked=[]", "files=[]", *DEFAULTS]
    assert order().notes.splitlines() == sorted(expected)


def test_every_kind_of_parameter_arrives_and_survives_the_way_back(firm, order):
    page, price = add_row(form_for(firm, "describe", order), "prices")
    page, unwanted = add_row(page, "prices")
    page, route = add_row(page.press(f"prices:{unwanted.partition('.')[2]}"), "route")
    page, then = add_row(page, f"{route}.then")
    typed = {
        "text": " two\r\nlines\u200d",
        "count": " -12 ",
        "ratio": ".5",
        "day": "0999-12-01",
        "size": '"L"',
        "is_urgent": "false",
        f"{price}.name": "bolt",
        f"{price}.value": "0.10",
        "span.1": "2",
        f"{route}.town": "Ulm",
        f"{then}.town": "Rom",
        "ranked": ["12", "2"],
        "asked": "4",
        "extra": '{"a": [1]}',
    }
    files = [("files~new", "a.txt", b"a"), ("files~new", "b.txt", b"b"), ("raw~new", "r", b"\xff")]
    page = page.press("text:lines").press("preview", typed, files)
    page.press("show").press("preview").press("apply")
    assert order().notes.splitlines() == [
        "asked=['Supplier 4']",
        "count=-12",
        "day=datetime.date(999, 12, 1)",
        "extra={'a': [1]}",
        "files=[b'a', b'b']",
        "is_urgent=False",
        "prices={'bolt': Decimal('0.10')}",
        "ranked=['Müller Metall', 'Supplier 2']",
        "ratio=0.5",
        "raw=b'\\xff'",
        "route=Stop(town='Ulm', tags=['usual'], then=Stop(town='Rom', tags=['usual'], then=None))",
        "size='L'",
        "span=(2, 'week')",
        "text=' two\\nlines\\u200d'",
    ]


def test_each_mistake_stands_beside_its_field_and_nothing_typed_is_lost(firm, order):
    page, first = add_row(form_for(firm, "describe", order), "prices")
    page, second = add_row(page, "prices")
    wrong = {"count": "1.5", "ratio": "1,5", "day": "2030-02-30", "span.2": "", "extra": "words"}
    wrong |= {f"{first}.value": "NaN", f"{second}.name": "bolt"}
    right = {f"{first}.name": "bolt", f"{second}.value": "1", "summary": "Why", "text": "kept"}
    files = [("files~new", "small.txt", b"x"), ("raw~new", "large.bin", b"x" * 20_000)]
    page = page.press("preview", {**wrong, **right, "ranked~search": "supp"}, files)
    assert page.status == 400
    assert page.problems.keys() == {*wrong, "raw", "ranked"}
    assert page.problems["raw"] == "large.bin is too large. A file can have up to 0.01 MB."
    assert {name: page.values[name][0] for name in wrong | right} == wrong | right
    assert "small.txt" in page.text
    plain_sql(firm.project, "DELETE FROM ontofn_uploads")
    assert "Choose it again" in page.press("preview").problems["files"]


def test_what_the_action_refuses_is_said_plainly(firm, order):
    form = Page.at(firm, "/actions/place_order", "bea")
    page = form.press("preview", {**AN_ORDER, "total": "0"})
    assert page.problems == {"total": "This should be greater than 0."}
    assert "is already there" in page.press("preview", {"total": "1", "id": order().id}).text
    page = page.press("preview", {"total": "5000"})
    assert "That is over the budget." in page.text
    assert page.values["id"] == ["new"]
    change_order(firm.project, order().id, weight=None)
    page = form_for(firm, "add_weight", order).press("preview")
    assert "stopped on an error" in page.main.find(".//*[@role='alert']").text
    assert "TypeError" in page.main.find(".//details").text_content()


def test_a_picker_knows_nothing_that_the_user_may_not_see(firm):
    http = firm.http("bea")
    found = http.get("/choices/Supplier?name=x&many=False&search=muller").text
    assert "Metall" in found
    assert "Overseas" not in found
    form = Page.at(firm, "/actions/place_order?supplier=13", "bea")
    by_key = {**AN_ORDER, "supplier": [], "supplier~search": "12"}
    assert "From Müller Metall" in form.press("preview", by_key).text
    assert form.press("preview", {**by_key, "supplier~search": "13"}).problems.keys() == {
        "supplier"
    }
    assert "Overseas" not in form.text
    hidden, absent = (form.press("preview", {**AN_ORDER, "supplier": x}) for x in ("13", "99"))
    assert hidden.problems == absent.problems
    assert hidden.problems.keys() == {"supplier"}


def test_apply_commits_the_previewed_plan_once(firm, order):
    preview = form_for(firm, "add_weight", order).press("preview", {"stamp": "yes"})
    assert "It needs no approval." in preview.text
    address = f"/previews/{preview.values['preview'][0]}"
    assert "Apply" in Page.at(firm, address, "kim").text
    assert Page.at(firm, address, "bea").status == 404
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(preview.press, ["apply", "apply"])
    assert first.path == second.path == preview.press("apply").path
    assert Page.at(firm, address, "kim").status == 404
    assert order().weight == 2
    assert f"{order().placed_at:%H:%M:%S.%f}" in preview.text


def test_apply_shows_a_new_preview_if_the_data_have_changed(firm, order):
    preview = form_for(firm, "add_weight", order).press("preview")
    change_order(firm.project, order().id, weight=10)
    again = preview.press("apply")
    assert "The data have changed since your preview" in again.text
    assert order().weight == 10
    again.press("apply")
    assert order().weight == 11


def test_a_server_keeps_few_previews_and_not_for_long():
    now = 0
    previews = Previews(clock=lambda: now)
    previews.add("bea", "hers", "plan")
    for id in "abcdef":
        previews.add("kim", id, "plan")
    assert [id for id in ["hers", *"abcdef"] if previews.get("kim", id)] == [*"bcdef"]
    assert previews.get("bea", "hers")
    now = 3600
    assert previews.get("bea", "hers") is None


def test_a_server_that_lacks_the_preview_applies_only_the_same_changes(firm, order):
    form = form_for(firm, "add_weight", order)
    preview = form.press("preview")
    applied = preview.press("apply", {"preview": "of-another-server"})
    assert preview.press("apply", {"preview": "of-another-server"}).path == applied.path
    assert order().weight == 2
    again = form.press("preview", {"stamp": "yes"}).press("apply", {"preview": "of-a-third"})
    assert again.status == 409
    assert "This is a new preview" in again.text
    assert order().weight == 2


def test_an_action_outside_the_sandbox_says_that_it_has_no_preview(firm, order):
    form = form_for(firm, "chase", order, user=None)
    assert "cannot be previewed" in form.text
    assert form.press("preview").status == 400
    assert order().title == "Bolts"
    assert form.press("run").path == form.press("run").path
    assert order().title == "Bolts!"


def test_an_edit_can_clear_and_empty_values_and_refuses_what_does_not_fit(firm, order):
    change_order(firm.project, order().id, total="1.50", notes="a\r\nb", code="X", supplier_id=2)
    form = Page.at(firm, f"/edit/Order/{order().id}", "kim")
    assert "Nothing would change" in form.press("preview", {"total": "1.5", "weight": "1"}).text
    page = form.press("preview", {"code": "TOO LONG", "total": "0.001", "title": ""})
    assert page.problems.keys() == {"code", "total", "title"}
    typed = {"code": "", "code~empty": "yes", "total": "", "title": "T", "supplier_id": ""}
    page.press("preview", {**typed, "notes": "a\r\nc", "summary": "Tidy"}).press("apply")
    assert order().code == ""
    assert order().total is None
    assert order().supplier_id is None
    assert order().notes == "a\r\nc"
    [entry] = firm.project.history(type="Order", key=order().id, limit=1)
    assert (entry.action, entry.summary) == ("edit_object", "Tidy")


def test_an_edit_is_not_applied_over_a_value_that_changed_after_its_preview(firm, order):
    preview = Page.at(firm, f"/edit/Order/{order().id}", "pat").press("preview", {"weight": "5"})
    change_order(firm.project, order().id, weight=3)
    page = preview.press("apply")
    assert "It is now “3.0”" in page.problems["weight"]
    assert page.values["weight"] == ["5"]
    assert order().weight == 3


def test_a_form_needs_its_token_and_keeps_to_the_limit_on_text(firm, order):
    form, file = form_for(firm, "attach", order), [("file~new", "a.txt", b"a")]
    assert form.press("run", {"csrf": "wrong"}, file).status == 403
    assert form.press("run", {"x": ["y" * 30_000] * 2}, file).status == 413
    assert order().file is None


def test_an_upload_is_not_bound_by_the_hourly_limit(firm, order):
    for n in range(10):
        firm.project.as_user("bea").store.stage(bytes(10_400), f"{n}.bin")
    form = Page.at(firm, f"/objects/Order/{order().id}", "bea")
    file = [("file", "a.txt", b"a" * 5000)]
    assert "too many files" in form.press("preview", files=file).problems["file"]
    assert form.press("run", files=file).path.startswith("/history/")
    assert order().file.file.filename == "a.txt"
