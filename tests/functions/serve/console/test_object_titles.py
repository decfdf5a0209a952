"""A review names each object by its title, for those who may see that."""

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


@pytest.fixture(scope="module")
def firm(tmp_path_factory):
    folder = write_project(tmp_path_factory.mktemp("titles"), PRODUCT, settings=USERS)
    with Project.open(folder) as project, served(folder) as server:
        store_edits(project, stock)
        store_edits(project, reprice)
        yield Firm(project, server)


def titles_at(firm, query, user):
    main = firm.page(f"/history/{firm.project.history()[0].id}?{query}", user)
    return [*map(words_of, main.find_class("object-title"))]


@pytest.mark.parametrize("query", ["", "page=1", "view=cards"])
def test_a_title_that_does_not_change_is_shown_unless_it_is_hidden(firm, query):
    assert titles_at(firm, query, "max")[0] == "Crème brûlée"
    assert titles_at(firm, query, "ana") == []


def test_a_title_is_found_only_by_those_who_see_it(firm):
    assert titles_at(firm, "search=creme", "max") == ["Crème brûlée"]
    address = f"/history/{firm.project.history()[0].id}?search="
    assert firm.page(f"{address}creme", "ana").find_class("empty")
    assert not firm.page(f"{address}900", "ana").find_class("empty")
