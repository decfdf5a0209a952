import pytest

from functions import Project
from helpers import SHOP_STAFF, apply, copy_project, editing
from serving import served

STOCK_LIBRARY = """
edits.objects.Shelf.create(1)
edits.objects.Topic.create("a/b c")
edits.objects.Topic.create("sea")
dune = edits.objects.Book.create(
    1, title="Dune Messiah", copies=2**60, weight=0.5, list_price="9.90", in_print=True,
    published="1969-10-15", added="2026-01-31T12:00:00+01:00", format="paperback", language="en",
    tags=["sand", "worms"], prices=["1.10"], size={"pages": 256, "printed": "1987-07-15"},
    extra={"snake_case": 1}, shelf_id=1, scan=client.ontology.media.upload_media(b"x", "p.txt"),
)
dune.topics.add("a/b c")
for n in range(2, 26):
    edits.objects.Book.create(
        n, title=f"Volume {n}", copies=n, list_price=n, in_print=n % 2 == 0, shelf_id=1,
        published=date(2000 + n % 3, 1, n),
    )
edits.objects.Book.create(26)
"""
LIBRARY_TOOLS = """

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal

from functions.api import Long, SingleBucket, TwoDimensionalAggregation
from ontology import Attachment


@dataclass
class Loan:
    due_on: date
    copies_out: Long


@function(edits=[Book])
def restock(book: Book, extra_copies: int, new_title: str | None = None) -> list[OntologyEdit]:
    edits = FoundryClient().ontology.edits()
    edits.objects.Book.edit(book).copies = book.copies + extra_copies
    edits.objects.Book.edit(book).title = new_title or book.title
    return edits.get_edits()


@function(edits=[Book])
def scan(book: Book, file: Attachment) -> list[OntologyEdit]:
    edits = FoundryClient().ontology.edits()
    edits.objects.Book.edit(book).scan = file
    return edits.get_edits()


@function
def extend_loan(loan: Loan, fees: dict[str, float] | None = None) -> Loan:
    return Loan(loan.due_on.replace(year=2030), loan.copies_out + len(fees or ()))


@function(api_name="howMany")
def count_books(books: BookObjectSet) -> int:
    return int(books.count().compute())


@function
def echo(amount: Decimal, at: datetime, loan: Loan) -> tuple[Decimal, datetime, Loan]:
    return amount, at, loan


@function
def by_letter() -> TwoDimensionalAggregation[str, float]:
    return TwoDimensionalAggregation([SingleBucket("D", 1.0)])
"""
SHOP_LIMITS = """
[limits]
request_mb = 0.1
media_mb = 0.2
uploads_mb = 1
"""
STOCK_SHOP = """
edits.objects.Customer.create("acme", name="Acme")
file = client.ontology.media.upload_media(b"<script>", 'a "b"; é.html')
for n in range(1, 10):
    region = "US" if n == 2 else "EU"
    edits.objects.Contract.create(f"c-{n}", region=region, margin=n, customer_id="acme", file=file)
"""


@pytest.fixture(scope="module")
def library_server(tmp_path_factory, new_database):
    settings = f'database = "{new_database()}"'
    folder = copy_project("library", tmp_path_factory.mktemp("library"), settings)
    with (folder / "tools.py").open("a") as tools:
        tools.write(LIBRARY_TOOLS)
    with Project.open(folder) as project:
        apply(project, STOCK_LIBRARY)
    with served(folder) as server:
        yield server


@pytest.fixture(scope="module")
def shop_server(tmp_path_factory):
    folder = copy_project("shop", tmp_path_factory.mktemp("shop"), SHOP_LIMITS + SHOP_STAFF)
    with Project.open(folder) as project:
        proposal = project.as_user("lee").apply("execute_code_with_edits", editing(STOCK_SHOP))
        project.approve(proposal.id)
    with served(
        folder, "--allow-host", "data.test", "--allow-origin", "https://app.test"
    ) as server:
        yield server
