"""Python's snake_case and Foundry's camelCase."""

import re

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def snake_case(name: str) -> str:
    """Digits stay with the word before: `dis6Code` is `dis6_code`. Table names depend on this."""
    return _WORD_START.sub("_", name).replace("-", "_").lower()


def camel_case(name: str) -> str:
    first, *rest = name.strip("_").split("_")
    return first + "".join(word[:1].upper() + word[1:] for word in rest)


def in_words(name: str) -> str:
    """For people to read: `dueDate` and `due_date` are both "Due date"."""
    return " ".join(filter(None, snake_case(name).split("_"))).capitalize()
