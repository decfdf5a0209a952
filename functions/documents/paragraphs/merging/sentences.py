"""Divides tokens into sentences, and pairs the tokens of two versions a sentence at a time."""

from collections.abc import Hashable, Iterator
from itertools import groupby

from functions.documents.compare.alignment import align
from functions.documents.paragraphs.merging.tokens import Token

_LONGEST_ABBREVIATION = 3
_STOPS = frozenset(".!?…")
_STOPS_WITHOUT_A_SPACE = frozenset("\u3002\uff01\uff1f")


def sentences_in(tokens: list[Token]) -> list[list[Token]]:
    """Return the sentences, each with the space after it. A boundary, such as a tab, is one too."""
    sentences: list[list[Token]] = [[]]
    has_stop = has_space = False
    last_word = ""
    for token in tokens:
        continues = _follows_an_abbreviation(last_word, token.text)
        last_word = token.text if token.kind == "word" else last_word
        if token.is_boundary:
            sentences += [[token], []]
            has_stop = has_space = False
            continue
        if token.is_visible and has_stop and has_space and not continues:
            sentences.append([])
        sentences[-1].append(token)
        if token.is_visible:
            is_closing = has_stop and not has_space and token.kind == "punctuation"
            has_space = token.text in _STOPS_WITHOUT_A_SPACE
            has_stop = has_space or is_closing or token.text in _STOPS
        elif token.is_wording:
            has_space = True
    return [each for each in sentences if each]


def _follows_an_abbreviation(word: str, text: str) -> bool:
    """Return whether a full stop between a word and some text may be that of "e.g." or "No."."""
    is_short = len(word) <= _LONGEST_ABBREVIATION or "." in word
    return is_short and (text[:1].islower() or text[:1].isdigit())


def ends_a_sentence(tokens: list[Token]) -> bool:
    """Return whether the last thing that a reader sees of some tokens completes a sentence."""
    for token in reversed(tokens):
        if token.is_boundary or token.text in _STOPS | _STOPS_WITHOUT_A_SPACE:
            return True
        if token.is_visible and token.kind != "punctuation":
            break
    return False


def paired_tokens(old: list[Token], new: list[Token]) -> Iterator[tuple[Token, Token]]:
    """Yield each token that two versions share, in order. Their last marks are always a pair.

    Unchanged sentences are paired first, so that deleting one is not taken for an edit of the next.
    """
    sentences = sentences_in(old[:-1]), sentences_in(new[:-1])
    aligned = align(*sentences, [_sentence_key], _sentence_similarity, lambda _: False)
    for is_paired, group in groupby(aligned, lambda each: bool(each.old and each.new)):
        stretches = [(each.old or [], each.new or []) for each in group]
        if not is_paired:
            were, are = (
                [x for each in side for x in each] for side in zip(*stretches, strict=True)
            )
            stretches = [(were, are)]
        for were, are in stretches:
            pairs = align(were, are, [lambda x: x.key], _token_similarity, lambda _: False)
            yield from ((was, now) for was, now, _ in pairs if was and now)
    yield old[-1], new[-1]


def _sentence_key(sentence: list[Token]) -> Hashable:
    words = tuple(each.key for each in sentence if each.kind == "word")
    return words or tuple(each.key for each in sentence)


def _sentence_similarity(one: list[Token], other: list[Token]) -> float:
    return _sentence_key(one) == _sentence_key(other)


def _token_similarity(one: Token, other: Token) -> float:
    if one.key == other.key:
        return 0.1 if one.kind == "space" else 1
    if not (one.can_change and other.can_change and one.node and other.node):
        return 0
    shapes = {(x.kind, x.node and x.node.name, x.looks[0].deletion is None) for x in (one, other)}
    return 0.5 if len(shapes) == 1 else 0
