from datetime import date
from decimal import Decimal

import pytest

from helpers import apply, execute, keys, preview
from ontology import OntologyError


def book(project, key=1):
    return project.client.ontology.objects.Book.get(key)


def test_enums_arrays_structs_and_attachments_come_back_whole(library):
    from objects import Format, Size

    code = """
        from objects import Format, Size
        book = edits.objects.Book.edit(1)
        book.format, book.language, book.prices = Format.HARD, "fr", np.array([1.1, 2])
        book.size, book.editions = Size(10, date(2026, 1, 31)), [{"pages": 5}]
        book.extra = {"a": [1, None]}
        book.scan = client.ontology.media.upload_media(b"scan", "scan.pdf")
    """
    apply(library, code)
    stored = book(library)
    assert stored.format == Format.HARD
    assert stored.language == "fr"
    assert stored.prices == [Decimal("1.1"), 2]
    assert stored.size == Size(10, date(2026, 1, 31))
    assert stored.editions == [Size(5)]
    assert stored.extra == {"a": [1, None]}
    assert stored.scan.read().read() == b"scan"
    assert stored.scan.get_metadata().filename == "scan.pdf"
    query = "print(client.ontology.objects.Book.where(Book.format == 'hardback').get(1).size)"
    assert execute(library, query) == f"{stored.size}\n"


def test_a_list_changed_in_place_counts(library):
    code = (
        "e = edits.objects.Book.edit(b := objects.Book.get(1)); e.tags.append('new'); print(b.tags)"
    )
    assert apply(library, code).output == "['blue']\n"
    assert book(library).tags == ["blue", "new"]
    assert apply(library, "edits.objects.Book.edit(1).tags").status == "unchanged"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("format = 'scroll'", "one of 'paperback', 'hardback'"),
        ("language = 'de'", "one of 'en', 'fr'"),
        ("tags = 'blue'", r"Convert it to list\[str\]"),
        ("tags = ['a', 1]", "At 1: convert it to str"),
        ("tags.append(1)", "At 1: convert it to str"),
        ("size = {'pages': '5'}", "At pages: .*valid integer"),
        ("size = {'pages': 5, 'page': 1}", "At page:"),
        ("extra = {'a': float('nan')}", "Book.extra"),
        ("extra = {'a': object()}", "no JSON form"),
        ("list_price = '1000.01'", "affordable"),
    ],
)
def test_a_misfit_is_refused(library, change, message):
    with pytest.raises(OntologyError, match=message):
        preview(library, f"edits.objects.Book.edit(1).{change}")


def test_a_check_on_a_decimal_compares_numbers(library):
    assert apply(library, "edits.objects.Book.edit(1).list_price = '999'").status == "applied"


def test_terms_are_searched_in_arrays_and_fuzzily(library):
    from objects import Book

    books, p = library.client.ontology.objects.Book, Book.object_type
    assert keys(books.where(p.tags.contains_any_term(["BLUE"]))) == [1]
    assert keys(books.where(p.title.contains_any_term(["tieds dune"], fuzzy=True))) == [1, 3]
    assert keys(books.where(p.title.contains_any_term(["tieds dune"]))) == []
    with pytest.raises(OntologyError, match="contains_any_term"):
        p.title.contains("ide")


@pytest.mark.parametrize("annotation", ["list[Media]", "list[bytes]"])
def test_what_json_cannot_keep_is_refused_on_loading(make_project, annotation):
    key = "id: Mapped[int] = mapped_column(primary_key=True)"
    with pytest.raises(OntologyError, match=r"Thing\.values"):
        make_project(f"class Thing(ObjectType): {key}; values: Mapped[{annotation}]")
