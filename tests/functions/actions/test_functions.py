from datetime import date
from decimal import Decimal

import pytest

from functions.api import UserFacingError
from helpers import apply, keys
from ontology import OntologyError


def test_calling_an_edit_function_changes_nothing_and_applying_it_does(shop):
    contracts, parameters = (
        shop.client.ontology.objects.Contract,
        {"contract": "c-1", "region": "UK"},
    )
    [edit] = shop.call("move", parameters)
    assert edit.fields == {"region": "UK"}
    assert contracts.get("c-1").region == "EU"
    receipt = shop.apply("move", parameters)
    assert receipt.status == "applied"
    assert receipt.output == "moving c-1\n"
    assert contracts.get("c-1").region == "UK"


def test_a_function_is_plain_python_while_its_project_is_open(shop):
    from tools import move

    [edit] = move(shop.client.ontology.objects.Contract.get("c-1"), "UK")
    assert edit.locator.primary_key == "c-1"


def test_objects_come_back_as_objects(shop):
    found = shop.call("in_region", {"region": "EU"})
    assert keys(found) == ["c-1", "c-3"]
    assert found[0].file.get_media_content().read() == b"terms"


def test_coroutines_generators_and_defaults(shop):
    assert shop.call("add", {"a": 2}) == 3
    assert shop.call("count_to", {"last": 3}) == [1, 2, 3]


def test_a_dataclass_goes_in_and_out_and_an_omitted_optional_is_none(shop):
    given = {"price": "1.10", "valid_until": "2026-01-31", "stamp": b"\xff\x00"}
    quote, note = shop.call("echo", {"quote": given})
    assert vars(quote) == {
        "price": Decimal("1.10"),
        "valid_until": date(2026, 1, 31),
        "stamp": b"\xff\x00",
    }
    assert note is None


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("mvoe", {}, "no function 'mvoe'.*Did you mean 'move'"),
        ("move", {"contract": "c-1"}, "region: it is missing"),
        ("move", {"contract": "c-1", "regon": "x"}, "Did you mean 'region'"),
        ("move", {"contract": "c-9", "region": "x"}, "Contract 'c-9' does not exist"),
        ("add", {"a": "two"}, "a: Input should be a valid integer"),
        ("add", {"a": 2**31}, "a: Input should be less than"),
        ("wrong_result", {}, "returned 'many', which does not fit"),
        ("forgetful", {}, r"return edits\.get_edits\(\)"),
    ],
)
def test_parameters_and_results_are_validated(shop, name, parameters, message):
    with pytest.raises(OntologyError, match=message):
        shop.call(name, parameters)


def test_only_an_edit_function_is_an_action(shop):
    with pytest.raises(OntologyError, match="not an action. Call it instead"):
        shop.apply("add", {"a": 1})


def test_a_user_facing_error_is_just_its_text(shop):
    with pytest.raises(UserFacingError, match=r"^Not on a Sunday\.$"):
        shop.call("refuse")


def test_a_traceback_shows_the_users_lines_and_their_output(shop):
    with pytest.raises(OntologyError) as failure:
        shop.call("divide", {"by": 0})
    text = str(failure.value)
    assert text.count('File "') == 1
    assert all(part in text for part in ("tools.py", "return 1 / by", "ZeroDivision", "dividing"))


def test_an_edit_to_an_undeclared_type_is_refused(shop):
    with pytest.raises(OntologyError, match="may edit only Contract, but would change Customer"):
        shop.apply("rename_undeclared", {"customer": "acme"})
    assert shop.client.ontology.objects.Customer.get("acme").name == "Acme"


def test_a_cascade_to_an_undeclared_type_is_refused(shop):
    apply(shop, "edits.objects.Clause.create(1, contract_id='c-1')")
    with pytest.raises(OntologyError, match="would change Clause"):
        shop.apply("drop", {"contract": "c-1"})


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("@function\ndef f(a) -> int: ...", "parameter a of f has no type annotation"),
        ("@function\ndef f(a: int): ...", "no return annotation"),
        ("@function\ndef f(*a: int) -> int: ...", "named parameters"),
        ("@function\ndef f(a: 'Nowhere') -> int: ...", "Nowhere"),
        ("import typing\n@function\ndef f(a: typing.Callable) -> int: ...", "not data"),
        ("@function(edit=[])\ndef f() -> int: ...", "Did you mean 'edits'"),
        ("@function(edits=['Thing'])\ndef f() -> int: ...", "list of object types"),
        ("@function(api_name='Not_camel')\ndef f() -> int: ...", "lowerCamelCase"),
    ],
)
def test_a_bad_declaration_is_refused_on_loading(make_project, source, message):
    with pytest.raises(OntologyError, match=message):
        make_project(tools=source)


def test_settings_narrow_limit_and_remove_actions(make_project):
    key = "id: Mapped[int] = mapped_column(primary_key=True)"
    project = make_project(
        f"class A(ObjectType): {key}\nclass B(ObjectType): {key}",
        "@function\ndef gone() -> list[OntologyEdit]: return []",
        """
        [actions.execute_code_with_edits]
        edits = ["A"]
        max_edits = 2
        [actions.gone]
        roles = []
        """,
    )
    with pytest.raises(OntologyError, match=r"would change B.*actions\.execute_code_with_edits"):
        apply(project, "edits.objects.B.create(1)")
    with pytest.raises(OntologyError, match="max_edits = 2"):
        apply(project, "for n in 1, 2, 3: edits.objects.A.create(n)")
    with pytest.raises(OntologyError, match="gone is switched off"):
        project.apply("gone")


def test_a_trusted_action_is_not_previewed(make_project):
    project = make_project(
        tools="@function\ndef send() -> list[OntologyEdit]: return []",
        settings="[functions.send]\nsandbox = false",
    )
    with pytest.raises(OntologyError, match="previewable = true"):
        project.preview("send")
    assert project.apply("send").status == "unchanged"


SIGNATURES = """
    from dataclasses import dataclass
    from datetime import date
    from objects import Thing

    @dataclass
    class Line:
        name: str
        quantity: int = 1
        def __post_init__(self): self.quantity *= 10

    class Plain:
        day: date
        def __init__(self, day): self.day = day

    @function
    def same(data: bytes, x: float) -> tuple[bytes, float]: return data[::-1], x
    @function
    def line(line: Line) -> Line: return line
    @function
    def plain(given: Plain) -> list[Plain]: return [given]
    @function
    def keyed(things: dict[Thing, int]) -> dict[Thing, int]: return things
    @function
    def odd() -> int: raise KeyboardInterrupt("a\\udc80")
"""


def test_values_cross_the_pipe_once_and_whole(make_project):
    key = "id: Mapped[int] = mapped_column(primary_key=True)"
    project = make_project(
        f"class Thing(ObjectType): {key}\nclass Other(ObjectType): {key}", SIGNATURES
    )
    apply(project, "edits.objects.Thing.create(1); edits.objects.Other.create(1)")
    thing, other = (getattr(project.client.ontology.objects, n).get(1) for n in ("Thing", "Other"))
    assert project.call("same", {"data": b"abcd", "x": float("inf")}) == (b"dcba", float("inf"))
    assert project.call("line", {"line": {"name": "a", "quantity": 2}}).quantity == 20
    [plain] = project.call("plain", {"given": {"day": "2026-01-31"}})
    assert project.call("plain", {"given": plain})[0].day == date(2026, 1, 31)
    assert project.call("keyed", {"things": {thing: 5}}) == {thing: 5}
    for name, parameters, message in [
        ("keyed", {"things": {other: 5}}, "should be a Thing, not a Other"),
        ("line", {"line": {"name": "a", "quantty": 2}}, "quantty: there is no such field"),
        ("line", {"line": {"name": "a", "quantity": True}}, "not true or false"),
        ("plain", {"given": {"day": 20260131}}, "ISO form"),
        ("odd", {}, "KeyboardInterrupt: a"),
    ]:
        with pytest.raises(OntologyError, match=message):
            project.call(name, parameters)
