import pytest

from helpers import apply, execute, keys, preview
from ontology import OntologyError
from ontology.errors import Conflict


@pytest.fixture
def objects(library):
    return library.client.ontology.objects


def test_links_of_a_loaded_object_in_both_spellings(objects):
    sequel = objects.Book.get(2)
    assert sequel.shelf() == sequel.shelf.get() == objects.Shelf.get(1)
    assert sequel.sequel_to().title == "Tides"
    assert sequel.cover() is None
    assert objects.Book.get(3).shelf() is None
    books = objects.Shelf.get(1).books
    assert keys(books) == keys(books()) == keys(books.iterate()) == [1, 2]
    assert books.get(2) == sequel
    assert books.get(3) is None
    assert books().count().compute() == 2.0
    assert keys(objects.Topic.get("sea").books) == [1, 2]


def test_links_cross_the_pipe(library):
    code = "print([t.id for t in client.ontology.objects.Book.get(2).sequel_to().topics()])"
    assert execute(library, code) == "['sea']\n"


@pytest.mark.parametrize("use", ["book.shelf.id", "bool(book.shelf)", "book.shelf == None"])
def test_a_link_that_was_not_called_says_so(objects, use):
    with pytest.raises(OntologyError, match=r"obj\.shelf\(\)"):
        eval(use, {"book": objects.Book.get(3)})


def test_an_unknown_link_is_a_runtime_error(objects):
    assert keys(objects.Book.search_around("sequelTo")) == [1]
    with pytest.raises(RuntimeError, match="Did you mean 'topics'"):
        objects.Book.search_around("topic")


def test_a_link_by_foreign_key_changes_its_holder(library):
    code = """
        shelf = edits.objects.Shelf.edit(1)
        shelf.books.add(objects.Book.get(3))
        shelf.books.remove(1)
        edits.objects.Book.edit(2).sequel_to.clear()
        edits.objects.Book.edit(1).sequel_to.set(3)
        print([book.id for book in shelf.books], edits.objects.Book.edit(1).sequel_to().title)
    """
    receipt = apply(library, code)
    assert receipt.output == "[2, 3] Dunes\n"
    assert {change.key: change.after for change in receipt.changes} == {
        1: {"shelf_id": None, "sequel_to_id": 3},
        2: {"sequel_to_id": None},
        3: {"shelf_id": 1},
    }


def test_a_one_to_one_link_lets_go_of_its_old_object(library, objects):
    first, second = (
        apply(library, "edits.objects.Book.edit(1).cover.set(edits.objects.Cover.create())")
        .changes[0]
        .key
        for _ in range(2)
    )
    assert objects.Book.get(1).cover().id == second
    assert objects.Cover.get(first).book() is None


def test_many_to_many_changes_collapse_across_both_directions(library, objects):
    code = """
        edits.objects.Book.edit(1).topics.add("sea")
        edits.objects.Book.edit(3).topics.add("sky")
        edits.objects.Topic.edit("sky").books.add(3)
        edits.objects.Topic.edit("sea").books.remove(2)
        edits.objects.Topic.edit("sea").related_topics.add("sky")
        print([topic.id for topic in edits.objects.Book.edit(3).topics])
        print(type(edits.get_edits()[0]).__name__)
    """
    receipt = apply(library, code)
    assert receipt.output == "['sky']\nAddLink\n"
    assert [(c.kind, c.type, c.key, c.after or c.before) for c in receipt.changes] == [
        ("link", "Book", 3, {"topics": "sky"}),
        ("unlink", "Book", 2, {"topics": "sea"}),
        ("link", "Topic", "sea", {"related_topics": "sky"}),
    ]
    assert keys(objects.Topic.search_around_related_topics()) == ["sky"]
    assert keys(objects.Topic.search_around_books()) == [1, 3]


def test_a_delete_spells_out_the_links_that_go_with_it(library):
    plan = preview(library, "edits.objects.Topic.delete('sea')")
    assert [(c.kind, c.key) for c in plan.changes] == [
        ("delete", "sea"),
        ("unlink", 1),
        ("unlink", 2),
    ]
    library.apply("file_under", {"book": 3, "topic": "sea"})
    with pytest.raises(Conflict, match="between Book 3 and Topic 'sea'"):
        library.commit(plan)


def test_a_link_must_be_declared_in_edits(library):
    with pytest.raises(OntologyError, match=r'OntologyLinkType\(Book, "topics"\)'):
        library.apply("file_undeclared", {"book": 3, "topic": "sea"})


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("edits.objects.Book.edit(1).topics.add('none')", "Topic 'none'.*does not exist"),
        ("edits.objects.Book.edit(1).topics.add(objects.Shelf.get(1))", "type Topic"),
        ("edits.objects.Book.edit(1).topics = []", r"\.add\(x\)"),
        ("edits.objects.Book.edit(1).topics.append('sky')", r"\.add\(x\)"),
        ("objects.Book.get(1).topics.add('sky')", "through a container"),
    ],
)
def test_a_bad_link_edit_is_explained(library, code, message):
    with pytest.raises(OntologyError, match=message):
        apply(library, code)


def test_an_object_set_is_a_parameter_and_a_result(library, objects):
    assert keys(library.call("topics_of", {"books": objects.Shelf.get(1).books})) == ["sea"]
    assert keys(library.call("topics_of", {"books": [3]})) == []
    with pytest.raises(OntologyError, match="set of Book, not of Shelf"):
        library.call("topics_of", {"books": objects.Shelf})


def test_generated_keys_are_reported_linked_and_never_reused(library, objects):
    code = """
        shelf = edits.objects.Shelf.create()
        edits.objects.Shelf.create(5000)
        book = edits.objects.Book.create(title="New", shelf=shelf)
        book.topics.add("sky")
    """
    library.commit(plan := preview(library, code))
    assert repr(plan.changes[0].key) == "(new)"
    [book] = objects.Topic.get("sky").books
    assert book.title == "New"
    assert book.shelf().id == 5001
    apply(library, "edits.objects.Shelf.delete(5001)")
    [change] = apply(library, "edits.objects.Shelf.create()").changes
    assert change.key == 5002
    assert change.after == {"id": 5002}
