"""Checks the new text that `replace` and `set_text` are given."""

import re
from collections.abc import Sequence

from functions.documents.paragraphs.markup import NOT_IN_XML, PARAGRAPH_END
from ontology.errors import InvalidValue, brief

NewText = str | Sequence[str]
"""A text, or a list with a text for each paragraph."""


def paragraphs_in(new: object, what: str) -> list[str]:
    """Return the text of each paragraph of the new text for something."""
    if isinstance(new, str):
        return [new]
    if isinstance(new, list | tuple) and all(isinstance(each, str) for each in new):
        return list(new) or [""]
    raise InvalidValue(
        f"The new text for {what} must be a string, or a list with a string for each paragraph, "
        f"not {brief(new)}."
    )


def checked(text: str) -> str:
    """Return a text with each line break as "\\n". python-pptx spells one "\\v"."""
    text = re.sub(r"\r\n?|\v", "\n", text)
    if NOT_IN_XML.search(text) or PARAGRAPH_END in text:
        raise InvalidValue(
            f"The new text must be a string with no control codes, not {brief(text)}."
        )
    return text
