"""Converts names between Python's snake_case, Foundry's camelCase and plain words."""

import re

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def snake_case(name: str) -> str:
    """Return a name in snake_case. Digits stay with the word before: `dis6Code` is `dis6_code`.

    Table names come from this function, so its results must not change.
    """
    return _WORD_START.sub("_", name).replace("-", "_").lower()


def camel_case(name: str) -> str:
    first, *rest = name.strip("_").split("_")
    return first + "".join(word[:1].upper() + word[1:] for word in rest)


def in_words(name: str) -> str:
    """Return a name as words for people to read: `dueDate` and `due_date` give "Due date"."""
    return " ".join(filter(None, snake_case(name).split("_"))).capitalize()
