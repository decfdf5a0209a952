"""Create, edit, link, delete, propose, approve and undo, against a dict."""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from helpers import empty, keys, store_edits
from ontology import OntologyError

BOOK, TOPIC, COPIES = st.integers(1, 3), st.sampled_from("xy"), st.integers(0, 2)
STEPS = st.one_of(
    st.tuples(st.sampled_from(["create", "edit"]), BOOK, COPIES),
    st.tuples(st.sampled_from(["link", "unlink"]), BOOK, TOPIC),
    st.tuples(st.just("delete"), BOOK, st.none()),
)


def record_step(edits, kind, book, value):
    books = edits.objects.Book
    match kind:
        case "create":
            books.create(book, copies=value)
        case "edit":
            books.edit(book).copies = value
        case "link":
            books.edit(book).topics.add(value)
        case "unlink":
            books.edit(book).topics.remove(value)
        case "delete":
            books.delete(book)


def create_topics(_client, edits):
    edits.objects.Topic.create("x")
    edits.objects.Topic.create("y")


def wanted(state, kind, book, value):
    """The state holds each book's copies, and True for each (book, topic). None if refused."""
    if (book in state) == (kind == "create"):
        return None
    if kind == "delete":
        return {
            key: None for key in state if key == book or (type(key) is tuple and key[0] == book)
        }
    key, value = (
        (book, value) if kind in ("create", "edit") else ((book, value), kind == "link" or None)
    )
    return {key: value}


def fits(state, change):
    """Whether each old value still holds, and no link would be left without its book."""
    result = changed(state, change)
    is_whole = all(key[0] in result for key in result if type(key) is tuple)
    has_ends = all(key[0] in state or key[0] in change for key in change if type(key) is tuple)
    return is_whole and has_ends and all(state.get(key) == old for key, (old, _) in change.items())


def changed(state, change):
    merged = state | {key: new for key, (_, new) in change.items()}
    return {key: value for key, value in merged.items() if value is not None}


class Library(RuleBasedStateMachine):
    def __init__(self, project):
        super().__init__()
        empty(project)
        store_edits(project, create_topics)
        self.project = project
        self.state = {}
        self.applied = []
        self.waiting = []

    def attempt(self, act, change):
        try:
            receipt = act()
        except OntologyError:
            assert change is None or not fits(self.state, change)
            return
        assert change is not None
        assert fits(self.state, change)
        assert (receipt.status == "unchanged") == (not change)
        if receipt.status == "proposed":
            self.waiting.append((receipt.id, change))
        elif change:
            self.applied.append((receipt.id, change))
            self.state = changed(self.state, change)

    @rule(step=STEPS, propose=st.sampled_from([False, False, True]))
    def act(self, step, propose):
        values = wanted(self.state, *step)
        change = values and {
            k: (self.state.get(k), v) for k, v in values.items() if self.state.get(k) != v
        }

        def record(_client, edits):
            record_step(edits, *step)

        self.attempt(lambda: store_edits(self.project, record, propose), change)

    @precondition(lambda self: self.waiting)
    @rule(data=st.data())
    def approve(self, data):
        id, change = self.waiting.pop(data.draw(st.integers(0, len(self.waiting) - 1)))
        self.attempt(lambda: self.project.approve(id), change)

    @precondition(lambda self: self.applied)
    @rule(data=st.data())
    def undo(self, data):
        id, change = self.applied[data.draw(st.integers(0, len(self.applied) - 1))]
        self.attempt(lambda: self.project.undo(id), {k: pair[::-1] for k, pair in change.items()})

    @invariant()
    def agrees(self):
        books = list(self.project.client.ontology.objects.Book)
        links = {(book.id, topic): True for book in books for topic in keys(book.topics())}
        assert {book.id: book.copies for book in books} | links == self.state
        latest = [each.id for each in self.project.log.entries(len(self.applied))]
        assert latest == [id for id, _ in reversed(self.applied)]


def test_the_store_agrees_with_a_dict(empty_library):
    options = settings(max_examples=15, stateful_step_count=30)
    run_state_machine_as_test(lambda: Library(empty_library), settings=options)
