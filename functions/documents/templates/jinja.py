"""Jinja2 for Office files: sandboxed, strict about names, and with values that stay text."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from jinja2 import StrictUndefined, Undefined
from jinja2.sandbox import SandboxedEnvironment

from ontology.errors import InvalidValue, OntologyError, listing

TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)
_STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d\u00a0", "''\"\" ")
Context = Mapping[str, Any]


def straightened(text: str) -> str:
    """Office curls the quotes inside a tag as they are typed."""
    return TAG.sub(lambda tag: tag[0].translate(_STRAIGHT), text)


class _Environment(SandboxedEnvironment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """`order.items` is the entry of that name, if there is one, and not dict's method."""
        if isinstance(obj, Mapping) and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)


def environment(**options: Any) -> SandboxedEnvironment:
    options.setdefault("finalize", as_value)
    return _Environment(undefined=StrictUndefined, keep_trailing_newline=True, **options)


def as_value(value: Any) -> Any:
    if isinstance(value, Undefined):
        return str(value)  # Which raises.
    if callable(value):
        raise TypeError(f"{getattr(value, '__name__', 'it')} is a function: call it, with ()")
    if hasattr(value, "unescape"):  # After |e, which is needless, since all values are text.
        return value.unescape()
    return "" if value is None else value


def evaluated(expression: str, context: Context) -> Any:
    value = environment().compile_expression(expression, undefined_to_none=False)(context)
    return None if value is None else as_value(value)


def loop_in(text: str, unit: str) -> re.Match[str] | None:
    """Such as `{%slide for item in items %}`: its variable, and its expression."""
    return re.search(rf"\{{%\s*{unit}\s+for\s+(\w+)\s+in\s+(.*?)%\}}", straightened(text))


@contextmanager
def explaining(where: str, context: Context) -> Iterator[None]:
    try:
        yield
    except OntologyError:
        raise
    except Exception as error:  # Jinja's own, or any that an expression raises.
        raise InvalidValue(
            f"The template fails in {where}: {error}. The context has: "
            f"{listing(sorted(context), 30) or 'nothing'}. Correct the tag, or the context."
        ) from None
