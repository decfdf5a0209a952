"""Jinja2 for Office files: sandboxed, strict about names, and with values that stay text."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from jinja2 import StrictUndefined, TemplateError, Undefined
from jinja2.sandbox import SandboxedEnvironment

from ontology.errors import InvalidValue, listing

TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)
_STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d\u00a0", "''\"\" ")
Context = Mapping[str, Any]


def straightened(text: str) -> str:
    """Office curls the quotes inside a tag as they are typed."""
    return TAG.sub(lambda tag: tag[0].translate(_STRAIGHT), text)


def environment(**options: Any) -> SandboxedEnvironment:
    options.setdefault("finalize", lambda value: "" if value is None else value)
    return SandboxedEnvironment(undefined=StrictUndefined, keep_trailing_newline=True, **options)


def evaluated(expression: str, context: Context) -> Any:
    value = environment().compile_expression(expression, undefined_to_none=False)(context)
    return str(value) if isinstance(value, Undefined) else value  # Which raises.


def loop_in(text: str, unit: str) -> re.Match[str] | None:
    """Such as `{%slide for item in items %}`: its variable, and its expression."""
    return re.search(rf"\{{%\s*{unit}\s+for\s+(\w+)\s+in\s+(.*?)%\}}", straightened(text))


@contextmanager
def explaining(where: str, context: Context) -> Iterator[None]:
    try:
        yield
    except TemplateError as error:
        raise InvalidValue(
            f"The template fails in {where}: {error.message}. The context has: "
            f"{listing(sorted(context), 30) or 'nothing'}. Correct the tag, or the context."
        ) from None
