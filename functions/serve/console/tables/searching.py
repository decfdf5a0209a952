"""The search box: finds objects by words, or parts of words, in any of their properties."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from functions.serve.console.tables.comparing import equal_where_possible, family_of
from functions.serve.console.tables.typed_values import Ambiguous
from functions.serve.console.visitor import Visitor
from ontology.client.object_set import ObjectSet
from ontology.errors import LimitExceeded
from ontology.query.folding import folded
from ontology.query.predicates import And, CompareFolded, HasParts, HasWords, In, Or, Predicate
from ontology.query.words import words_in
from ontology.schema.properties import Property
from ontology.values import as_text

_MOST_WORDS = 50
_MOST_WORDS_APART = 4
"""Each search of files is costly, so a file must hold all the words of a longer search."""
_READ_AS_VALUES = ("integer", "float", "decimal", "date", "timestamp")
_PUNCTUATION = ",.;:!?()\"'“”„«»"
# What a word must look like to be sought in a property of each kind that is not text.
_WORD_SHAPES = {
    "integer": r"-?[0-9]+",
    "decimal": r"-?[0-9.]+",
    "date": r"[0-9]{4}|[0-9]+-[-0-9]*",
    "uuid": r"[0-9a-f][-0-9a-f]{3,}",
}


def searched(visitor: Visitor, objects: ObjectSet, text: str) -> ObjectSet:
    """Return the objects that have each word of the text in a property that the visitor sees."""
    if not text.strip():
        return objects
    return objects.where(has_words([*visitor.properties(objects._type).values()], text))


def words_of(text: str) -> list[str]:
    """Return the words of a search, without the punctuation around them."""
    return [each.strip(_PUNCTUATION) or each for each in text.replace("\0", " ").split()]


def has_words(columns: Sequence[Property], text: str) -> Predicate:
    """Return the condition that each word of the text is in one of these properties.

    The whole text may also be one value, such as "4 March 2026".
    """
    words = words_of(text)
    if len(words) > _MOST_WORDS:
        raise LimitExceeded(f"A search can have at most {_MOST_WORDS} words. Leave some out.")
    as_one_value = _as_value(columns, text.strip()) if len(words) > 1 else []
    if len(words) <= _MOST_WORDS_APART:
        return Or((_each_word(columns, words), *as_one_value))
    files = [each for each in columns if each.kind.family == "media"]
    others = [each for each in columns if each.kind.family != "media"]
    in_one_file = [HasParts(x.owner, x.name, "all", tuple(words)) for x in files]
    as_phrase = [HasWords(x.owner, x.name, "prefix", tuple(words)) for x in files]
    return Or((_each_word(others, words), *as_one_value, *in_one_file, *as_phrase))


def _each_word(columns: Sequence[Property], words: list[str]) -> Predicate:
    return And(tuple(_in_any(columns, word) for word in words))


def _in_any(columns: Sequence[Property], word: str) -> Predicate:
    as_part = (condition for subject in columns for condition in _as_part(subject, word))
    return Or((*as_part, *_as_value(columns, word)))


def _as_value(columns: Sequence[Property], text: str) -> list[Predicate]:
    """Return the conditions that a number, a date or a time is the one which the text spells."""
    conditions: list[Predicate] = []
    for subject in (each for each in columns if family_of(each) in _READ_AS_VALUES):
        with suppress(Ambiguous):  # It may well be a text, such as a reference.
            conditions += equal_where_possible([subject], text)
    return conditions


def _as_part(subject: Property, word: str) -> Iterator[Predicate]:
    """Yield the conditions under which the word is a part of this property's value."""
    names, plain, family = (subject.owner, subject.name), folded(word), family_of(subject)
    if family == "media":
        yield HasParts(*names, "prefix", (word,))
    elif choices := subject.kind.choices:
        yield In(*names, tuple(each for each in choices if plain in folded(as_text(each))))
    elif family in ("text", "enum"):
        yield CompareFolded(*names, "contains", word)
        if len(words_in([word])) > 1 and family == "text":
            yield HasWords(*names, "prefix", (word,))  # "Smith-Jones" finds "Smith Jones".
    elif family in _WORD_SHAPES and re.fullmatch(_WORD_SHAPES[family], plain):
        yield CompareFolded(*names, "contains", word)
