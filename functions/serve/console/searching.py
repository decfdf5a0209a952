"""The search box: finds objects by words, or parts of words, in any of their properties."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from functions.serve.console.visitor import Visitor
from ontology.client.object_set import ObjectSet
from ontology.errors import InvalidValue, LimitExceeded
from ontology.query.folding import folded
from ontology.query.predicates import And, CompareFolded, HasWords, In, Or, Predicate
from ontology.query.words import words_in
from ontology.schema.properties import Property
from ontology.values import as_text

_MOST_WORDS = 50
_MOST_WORDS_APART = 4
"""Each search of files is costly, so a file must hold all the words of a longer search."""
_PUNCTUATION = ",.;:!?()\"'“”„«»"
# What a word must look like to be sought in a property of each kind that is not text.
_WORD_SHAPES = {
    "integer": r"-?[0-9]+",
    "decimal": r"-?[0-9.]+",
    "date": r"[0-9]{4}|[0-9]+-[-0-9]*",
    "uuid": r"[-0-9a-f]{4,}",
}


def searched(visitor: Visitor, objects: ObjectSet, text: str) -> ObjectSet:
    """Return the objects that have each word of the text in a property that the visitor sees."""
    if not text.strip():
        return objects
    return objects.where(has_words([*visitor.properties(objects._type).values()], text))


def has_words(columns: Sequence[Property], text: str) -> Predicate:
    """Return the condition that each word of the text is in one of these properties."""
    words = [each.strip(_PUNCTUATION) or each for each in text.replace("\0", " ").split()]
    if len(words) > _MOST_WORDS:
        raise LimitExceeded(f"A search can have at most {_MOST_WORDS} words. Leave some out.")
    if len(words) <= _MOST_WORDS_APART:
        return _each_word(columns, words)
    files = [each for each in columns if each.kind.family == "media"]
    in_one_file = [
        HasWords(each.owner, each.name, match, tuple(words))
        for each in files
        for match in ("all", "prefix")
    ]
    return Or((_each_word([x for x in columns if x not in files], words), *in_one_file))


def _each_word(columns: Sequence[Property], words: list[str]) -> Predicate:
    return And(tuple(Or(tuple(x for c in columns for x in _places(c, word))) for word in words))


def _places(subject: Property, word: str) -> Iterator[Predicate]:
    """Yield the conditions under which this property has the word."""
    names, plain = (subject.owner, subject.name), folded(word)
    kind = subject.kind.element or subject.kind
    if kind.family == "media":
        yield HasWords(*names, "prefix", (word,))
    elif kind.choices and subject.kind is kind:
        yield In(*names, tuple(each for each in kind.choices if plain in folded(as_text(each))))
    elif kind.family in ("text", "enum"):
        yield CompareFolded(*names, "contains", word)
        if len(words_in([word])) > 1 and kind.family == "text" and not set(word) & set("%_"):
            yield HasWords(*names, "prefix", (word,))  # "Smith-Jones" finds "Smith Jones".
    elif kind.family == "float":
        with suppress(InvalidValue):
            yield In(*names, (subject.parse_text(word),))
    elif kind.family in _WORD_SHAPES and re.fullmatch(_WORD_SHAPES[kind.family], plain):
        # Only PostgreSQL keeps the hyphens of a UUID.
        parts = plain.split("-") if kind.family == "uuid" else [plain]
        yield And(tuple(CompareFolded(*names, "contains", part) for part in parts))
