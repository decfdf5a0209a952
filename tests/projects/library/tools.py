from functions.api import OntologyEdit, OntologyLinkType, function
from ontology_sdk import FoundryClient
from ontology_sdk.ontology.object_sets import BookObjectSet, TopicObjectSet
from ontology_sdk.ontology.objects import Book, Topic


@function
def topics_of(books: BookObjectSet) -> TopicObjectSet:
    return books.search_around_topics()


@function(edits=[OntologyLinkType(Topic, "books")])
def file_under(book: Book, topic: Topic) -> list[OntologyEdit]:
    edits = FoundryClient().ontology.edits()
    edits.objects.Book.edit(book).topics.add(topic)
    return edits.get_edits()


@function(edits=[Book])
def file_undeclared(book: Book, topic: Topic) -> list[OntologyEdit]:
    return file_under(book, topic)
