"""Approving a proposal or a batch without some of its objects."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from functions import Project
from functions.actions.approval import Approver
from helpers import apply, command, editing, empty, keys, plain_sql, store_edits, write_project
from ontology import InvalidEdits, InvalidValue, NotPermitted, OntologyError, Refused, Stale
from ontology.store.records.batches import find_batch

OBJECTS = """
    tagging = sa.Table(
        "tagging", ObjectType.metadata,
        sa.Column("book", ForeignKey("book.id"), primary_key=True),
        sa.Column("tag", ForeignKey("tag.id"), primary_key=True),
    )
    STAFF = [Grant("editor"), Grant("chief")]

    class Book(ObjectType):
        id: Mapped[str] = mapped_column(primary_key=True)
        price: Mapped[int | None]
        code: Mapped[str | None] = mapped_column(unique=True)
        file: Mapped[Media | None]
        tags: Mapped[list["Tag"]] = relationship(secondary=tagging)
        __access__ = [*STAFF, Grant("junior", where=lambda book, user: book.id != "c")]

    class Tag(ObjectType):
        id: Mapped[str] = mapped_column(primary_key=True)
        __access__ = STAFF

    class Note(ObjectType):
        id: Mapped[int] = mapped_column(primary_key=True)
        text: Mapped[str | None]
        book: Mapped[str | None] = mapped_column(ForeignKey("book.id", ondelete="CASCADE"))
        tag: Mapped[str | None] = mapped_column(ForeignKey("tag.id", ondelete="CASCADE"))
        reply_to: Mapped[int | None] = mapped_column(ForeignKey("note.id", ondelete="SET NULL"))
        __access__ = STAFF
"""
TOOLS = """
    from objects import Book, Note, Tag

    @function(edits=[Book, Note])
    def reprice(book: Book) -> list[OntologyEdit]:
        edits = FoundryClient().ontology.edits()
        edits.objects.Book.edit(book).price = 7
        edits.objects.Note.create(10 + "abc".index(book.id), text="repriced")
        return edits.get_edits()

    @function(edits=[Tag])
    def retag() -> list[OntologyEdit]:
        return []
"""
SETTINGS = """
    [users]
    bot = { roles = ["editor"] }
    eve = { roles = ["editor"] }
    max = { roles = ["editor", "chief"] }
    jo = { roles = ["junior"] }

    [actions]
    execute_code_with_edits.approvers = ["editor", "junior"]
    reprice.approvers = ["editor", "junior"]
    retag.approvers = ["chief"]
"""
REPRICE = "for key in 'abc': edits.objects.Book.edit(key).price = 2"


def stock(client, edits):
    books = {key: edits.objects.Book.create(key, price=1, code=key) for key in "abc"}
    books["c"].file = client.ontology.media.upload_media(b"third", "c.txt")
    books["a"].tags.add(edits.objects.Tag.create("red"))
    edits.objects.Note.create(1, book="a")
    edits.objects.Note.create(2, reply_to=1)
    edits.objects.Note.create(3, book="a", tag="red")


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    folder = write_project(tmp_path_factory.mktemp("books"), OBJECTS, TOOLS, SETTINGS)
    with Project.open(folder) as project:
        yield project


@pytest.fixture
def books(opened):
    empty(opened)
    store_edits(opened, stock)
    return opened


def propose(project, code):
    return apply(project.as_user("bot"), code).id


def propose_batch(project, **options):
    bot = project.as_user("bot")
    return bot.apply_each("reprice", "book", bot.client.ontology.objects.Book, workers=1, **options)


def objects(project):
    return project.client.ontology.objects


def prices(project):
    return {each.id: each.price for each in objects(project).Book}


def targets(changes):
    return sorted((each.kind, each.type, each.key) for each in changes)


def test_the_rest_is_applied_and_the_agent_learns_what_was_left_out_and_why(books):
    bot = books.as_user("bot")
    id = bot.apply("execute_code_with_edits", editing(REPRICE), idempotency_key="once").id
    book_class = books.type_schema("Book").cls
    receipt = books.as_user("max").approve(id, leave_out=[(book_class, "b")], reason="Too cheap.")
    assert prices(books) == {"a": 2, "b": 1, "c": 2}
    assert targets(receipt.left_out) == [("edit", "Book", "b")]
    entry = bot.entry(id)
    assert [each.key for each in entry.changes] == ["a", "c"]
    assert entry.left_out == receipt.left_out
    assert entry.reason == "Too cheap."
    repeat = bot.apply("execute_code_with_edits", editing(REPRICE), idempotency_key="once")
    assert repeat.status == "applied"
    tools = {each.name: each for each in bot.tools()}
    shown = command("-C", books.folder, "log", id).stdout
    for text in (repeat.warnings[0], tools["get_proposal"](id=id), shown):
        assert "not applied: Book 'b'." in text
        assert "Too cheap." in text
    assert "Some of it was left out" in tools["list_actions"]()
    assert "left out, and not applied: Book 'b'" in tools["list_actions"](id=id)
    assert id not in [each.id for each in books.history(type="Book", key="b")]
    assert [each.key for each in books.preview_undo(id).changes] == ["a", "c"]


def test_a_mistake_in_what_to_leave_out_applies_nothing(books):
    id = propose(books, REPRICE)
    for leave_out, said in [
        ([("Book", "a"), ("Book", "bb")], r"Book 'bb'.*Did you mean Book 'b'"),
        ([("Boook", "a")], "Did you mean 'Book'"),
        ([("Note", "one")], "cannot take"),
        ([("Note", "1")], "no change that waits is about Note 1"),
        (("Book", "a"), "list of pairs"),
        ("Book:a", "list of pairs"),
        ([("Book", key) for key in "abc"], "Reject it instead"),
    ]:
        with pytest.raises(OntologyError, match=said):
            books.approve(id, leave_out=leave_out)
    with pytest.raises(InvalidValue, match="none is named"):
        books.approve(id, reason="Not b.")
    assert command("-C", books.folder, "approve", id, "--leave-out", "Book").exit_code == 2
    assert books.entry(id).status == "proposed"
    options = ["--leave-out", "Book:a", "--leave-out", "Book/c", "--reason", "No.", "--json"]
    printed = json.loads(command("-C", books.folder, "approve", id, *options).stdout)
    assert [each["key"] for each in printed["left_out"]] == ["a", "c"]
    assert prices(books) == {"a": 1, "b": 2, "c": 1}


def test_a_function_an_import_and_an_undo_are_approved_whole(books, tmp_path):
    bot = books.as_user("bot")
    (tmp_path / "books.csv").write_text("id,price\na,4\nb,4")
    applied = books.approve(propose(books, REPRICE))
    waiting = [
        bot.apply("reprice", {"book": "a"}),
        bot.import_from("Book", tmp_path / "books.csv"),
        bot.undo(applied.id),
    ]
    for receipt in waiting:
        with pytest.raises(Refused, match=r"whole or not at all.*Reject it"):
            books.approve(receipt.id, leave_out=[("Book", "a")])
    assert books.approve(waiting[0].id, leave_out=[]).status == "applied"


def test_what_only_followed_from_a_delete_is_left_out_with_it(books):
    id = propose(books, "edits.objects.Book.delete('a'); edits.objects.Book.delete('b')")
    for child in (1, 2):
        with pytest.raises(Refused, match=rf"cannot be deleted while Note {child} refers to it"):
            books.approve(id, leave_out=[("Note", child)])
    with pytest.raises(Refused, match="Book 'a': Deleting it removes the link"):
        books.approve(id, leave_out=[("Tag", "red")])
    receipt = books.approve(id, leave_out=[("Book", "a")])
    assert targets(receipt.changes) == [("delete", "Book", "b")]
    assert "You did not name these" in receipt.warnings[1]
    assert all(f"Note {n}" in receipt.warnings[1] for n in (1, 2, 3))
    assert objects(books).Note.get(2).reply_to == 1
    assert keys(objects(books).Book.get("a").tags()) == ["red"]


def test_what_another_delete_needs_is_still_applied(books):
    id = propose(books, "edits.objects.Book.delete('a'); edits.objects.Tag.delete('red')")
    with pytest.raises(NotPermitted, match="chief"):  # Even with no change left to a tag.
        books.as_user("eve").approve(id, leave_out=[("Tag", "red")])
    receipt = books.as_user("max").approve(id, leave_out=[("Book", "a")])
    expected = [("delete", "Note", 3), ("delete", "Tag", "red"), ("unlink", "Book", "a")]
    assert targets(receipt.changes) == expected


def test_an_edit_is_never_split(books):
    id = propose(books, "edits.objects.Note.delete(1); edits.objects.Note.edit(2).text = 'x'")
    with pytest.raises(Refused, match="Note 2: It would lose its reference to Note 1"):
        books.approve(id, leave_out=[("Note", 1)])


def test_new_objects_go_with_their_links_and_are_needed_by_their_children(books):
    id = propose(
        books,
        """
        edits.objects.Book.create("d").tags.add(objects.Tag.get("red"))
        edits.objects.Note.create(text="of d", book="d")
        edits.objects.Note.create(text="alone")
        """,
    )
    with pytest.raises(Refused, match=r"a new Note \(text='of d'.*refers to Book 'd'"):
        books.approve(id, leave_out=[("Book", "d")])
    with pytest.raises(InvalidValue, match=r"new-2 is a new Note \(text='alone'\)"):
        books.approve(id, leave_out=[("Note", "(new)")])
    receipt = books.approve(id, leave_out=[("Book", "d"), ("Note", "new-1")])
    assert [each.after["text"] for each in receipt.changes] == ["alone"]
    assert sorted(each.kind for each in books.entry(id).left_out) == ["create", "create", "link"]


def test_one_link_can_be_left_out(books):
    id = propose(
        books, "for k in 'bc': edits.objects.Book.edit(k).tags.add(objects.Tag.get('red'))"
    )
    books.approve(id, leave_out=books.entry(id).changes[:1])
    assert [each.id for each in objects(books).Book if keys(each.tags())] == ["a", "c"]


def test_half_a_rename_or_half_a_swap_is_refused(books):
    id = propose(
        books,
        """
        edits.objects.Book.create("renamed", file=objects.Book.get("c").file)
        edits.objects.Book.delete("c")
        edits.objects.Book.edit("a").code, edits.objects.Book.edit("b").code = "b", "a"
        """,
    )
    for half in ("c", "renamed"):
        with pytest.raises(Refused, match="halves of a rename"):
            books.approve(id, leave_out=[("Book", half)])
    with pytest.raises(InvalidEdits, match=r"Book 'b' breaks.*Leave that object out too"):
        books.approve(id, leave_out=[("Book", "a")])
    assert books.entry(id).left_out == []
    books.approve(id, leave_out=[("Book", "c"), ("Book", "renamed")])
    assert [each.code for each in objects(books).Book] == ["b", "a", "c"]


def test_a_left_out_file_leaves_no_diff_warning_or_stored_bytes(books, tmp_path):
    id = propose(
        books,
        """
        upload = client.ontology.media.upload_media
        edits.objects.Book.edit("a").file = upload(b"kept", "a.txt")
        edits.objects.Book.edit("c").file = upload(b"\\0 left out", "c.txt")
        """,
    )
    assert "c.txt" in [each.filename for each in books.entry(id).diffs]
    receipt = books.approve(id, leave_out=[("Book", "c")])
    assert "c.txt" not in str([receipt.diffs, receipt.warnings, books.entry(id).diffs])
    books.export_to("Book", tmp_path / "out", changed_by=id)
    assert [each.read_bytes() for each in (tmp_path / "out").rglob("*.txt")] == [b"kept"]
    tomorrow = f"{datetime.now(UTC).year + 1}-01-01"
    assert command("-C", books.folder, "prune", "--before", tomorrow).exit_code == 0
    assert not plain_sql(books, "SELECT * FROM ontofn_left_out")
    assert not plain_sql(books, "SELECT * FROM ontofn_blobs WHERE size_bytes = 10")


def test_leaving_out_the_stale_object_lets_the_rest_through_by_the_rule_on_reads(books):
    blind = propose(books, "edits.objects.Book.create('d'); edits.objects.Book.create('e')")
    read = propose(books, "for b in objects.Book: edits.objects.Book.edit(b).price = b.price + 1")
    plain_sql(books, "INSERT INTO book (id) VALUES ('d')")
    plain_sql(books, "UPDATE book SET price = 9 WHERE id = 'b'")
    assert books.approve(blind, leave_out=[("Book", "d")]).status == "applied"
    with pytest.raises(Stale, match="price of Book 'b'"):
        books.approve(read, leave_out=[("Book", "a")], anyway=True)
    with pytest.raises(Stale, match="anyway"):
        books.approve(read, leave_out=[("Book", "b")])
    books.approve(read, leave_out=[("Book", "b")], anyway=True)
    assert prices(books) == {"a": 2, "b": 9, "c": 2, "d": None, "e": None}


def test_what_is_left_out_and_why_stays_within_the_grants(books):
    id = propose(books, f"print('secret'); edits.objects.Book.edit('c').price = 5\n{REPRICE}")
    junior = books.as_user("jo")
    with pytest.raises(NotPermitted, match="cannot read all"):
        junior.approve(id, leave_out=[("Book", "c")])
    books.approve(id, leave_out=[("Book", "b"), ("Book", "c")], reason="c is secret")
    entry = junior.entry(id)
    assert targets(entry.left_out) == [("edit", "Book", "b")]
    assert "secret" not in str(entry)


def test_a_batch_leaves_out_whole_parts(books):
    id = propose_batch(books, idempotency_key="batch").id
    with pytest.raises(InvalidValue, match="Book 'x'"):
        books.approve(id, leave_out=[("Book", "x")])
    with pytest.raises(Refused, match="Reject it instead"):
        books.approve(id, leave_out=[("Book", "a"), ("Book", "b"), ("Note", "12")])
    receipt = books.approve(id, leave_out=[("Note", "11")], reason="Not b.")
    assert receipt.counts == {"applied": 2, "rejected": 1}
    assert "go with those that you did: Book 'b'" in receipt.output
    assert prices(books) == {"a": 7, "b": 1, "c": 7}
    entry = books.as_user("bot").entry(id)
    assert targets(entry.left_out) == [("create", "Note", 11), ("edit", "Book", "b")]
    assert entry.reason == "Not b."
    repeat = propose_batch(books, idempotency_key="batch")
    assert repeat.left_out == entry.left_out
    assert "Not b." in repeat.output
    books.approve(books.as_user("bot").undo(id).id, leave_out=[("Book", "a")])
    assert prices(books) == {"a": 7, "b": 1, "c": 1}
    assert books.entry(id).undone == "partly undone"


def test_a_batch_whose_rest_is_rejected_later_keeps_both_reasons(books):
    id = propose_batch(books).id
    plain_sql(books, "UPDATE book SET price = 9")
    assert books.approve(id, leave_out=[("Book", "a")], reason="Not a.").status == "incomplete"
    books.as_user("max").reject(id, "Too late.")
    entry = books.as_user("bot").entry(id)
    assert entry.decided_by == "max"
    assert entry.reason == "Too late.\nNot a."


def test_nothing_of_a_batch_is_approved_if_another_approver_overtakes(books, monkeypatch):
    batch = find_batch(books.store.database, propose_batch(books).id)
    leave_out = Approver.leave_out_of_batch

    def be_overtaken(*arguments):
        books.approve(next(iter(batch.waiting())))
        leave_out(*arguments)

    monkeypatch.setattr(Approver, "leave_out_of_batch", be_overtaken)
    with pytest.raises(Refused, match=f"just decided on some of the batch {batch.id}"):
        books.approve(batch.id, leave_out=[("Book", "a"), ("Book", "b")])
    assert batch.counts() == {"applied": 1, "proposed": 2}


def test_of_two_approvers_at_once_only_one_decides(make_project, database_url):
    project = make_project(OBJECTS, TOOLS, f'database = "{database_url}"\n{SETTINGS}')
    store_edits(project, stock)
    id = propose(project, REPRICE)
    with ThreadPoolExecutor() as pool:
        tries = {key: pool.submit(project.approve, id, leave_out=[("Book", key)]) for key in "ab"}
    [winner] = [key for key, each in tries.items() if not each.exception()]
    assert prices(project) == {"a": 2, "b": 2, "c": 2, winner: 1}
    assert targets(project.entry(id).left_out) == [("edit", "Book", winner)]


def test_a_reason_may_be_in_any_script_but_must_say_something(books):
    id = propose(books, "edits.objects.Book.edit('c').price = 2")
    for reason in ("", " \n", "\u200c\u200d", "a\0", "\ud800", None, 7):
        with pytest.raises(InvalidValue, match="needs a reason"):
            books.reject(id, reason)
    with pytest.raises(NotPermitted, match="cannot read what"):
        books.as_user("jo").reject(id, "I see none of it.")
    books.reject(id, reason := "نمی\u200cشود 👩\u200d💻")
    assert books.entry(id).reason == reason


def test_what_was_left_out_follows_a_rename_and_a_copy(tmp_path):
    objects = """
        class {}(ObjectType):
            id: Mapped[str] = mapped_column(primary_key=True)
            {}: Mapped[int]
    """
    settings = '[actions.execute_code_with_edits]\napprovers = ["owner"]'
    folder = write_project(tmp_path, objects.format("Book", "price"), "", settings)
    with Project.open(folder) as project:
        id = apply(project, "for key in 'ab': edits.objects.Book.create(key, price=1)").id
        project.approve(id, leave_out=[("Book", "b")])
    write_project(folder, objects.format("Title", "cost"), "", settings)
    renames = ["--rename", "Book=Title", "--rename", "Title.price=cost"]
    assert command("-C", folder, "migrate", *renames).exit_code == 0
    url = f"sqlite:///{tmp_path}/copy.db"
    assert command("-C", folder, "copy", "--database", url).exit_code == 0
    write_project(folder, objects.format("Title", "cost"), "", f'database = "{url}"\n{settings}')
    with Project.open(folder) as project:
        [change] = project.entry(id).left_out
    assert (change.type, change.after) == ("Title", {"id": "b", "cost": 1})
