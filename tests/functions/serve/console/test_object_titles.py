"""A review names each object by its title, for those who may see that."""

from functools import partial

import pytest

from firms import Firm, words_of
from functions import Project
from helpers import store_edits, write_project
from serving import served

PRODUCT = """
class Product(ObjectType):
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    price: Mapped[int]
    goes_with: Mapped[int | None] = mapped_column(ForeignKey("product.id"))
    side: Mapped["Product | None"] = relationship(remote_side=id)
    __access__ = [Grant("legal"), Grant("sales", can=["read"], hide=["name"])]
"""
USERS = """
users.ana.roles = ["sales"]
users.max.roles = ["legal"]
"""


def stock(_client, edits):
    for n in range(20):
        edits.objects.Product.create(n, name="Crème brûlée" if n == 7 else f"Cake {n}", price=100)


def reprice(_client, edits):
    for n in range(20):
        edits.objects.Product.edit(n).price = 900 if n == 7 else 105


def pair_with(key, _client, edits):
    edits.objects.Product.edit(1).goes_with = key


@pytest.fixture(scope="module")
def firm(tmp_path_factory):
    folder = write_project(tmp_path_factory.mktemp("titles"), PRODUCT, settings=USERS)
    with Project.open(folder) as project, served(folder) as server:
        store_edits(project, stock)
        store_edits(project, reprice)
        yield Firm(project, server)


def repricing(firm):
    return f"/history/{firm.project.history()[-2].id}"


def titles_at(firm, query, user):
    main = firm.page(f"{repricing(firm)}?{query}", user)
    return [*map(words_of, main.find_class("object-title"))]


@pytest.mark.parametrize("query", ["", "page=1", "view=cards"])
def test_a_title_that_does_not_change_is_shown_unless_it_is_hidden(firm, query):
    assert titles_at(firm, query, "max")[0] == "Crème brûlée"
    assert titles_at(firm, query, "ana") == []


def test_a_foreign_key_of_any_name_has_a_title_and_no_percentage(firm):
    for key in (2, 7):
        store_edits(firm.project, partial(pair_with, key))
    [after] = firm.page(f"/history/{firm.project.history()[0].id}", "max").find_class("after")
    assert words_of(after) == "7 Crème brûlée"


def test_a_title_is_found_only_by_those_who_see_it(firm):
    assert titles_at(firm, "search=creme", "max") == ["Crème brûlée"]
    address = f"{repricing(firm)}?search="
    assert firm.page(f"{address}creme", "ana").find_class("empty")
    assert not firm.page(f"{address}900", "ana").find_class("empty")
