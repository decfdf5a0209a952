"""Jinja2 for Office files: sandboxed, strict about names, and with values that stay text."""

import re
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache, partial, wraps
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateSyntaxError, Undefined, nodes, pass_context
from jinja2.compiler import CodeGenerator, Frame
from jinja2.filters import FILTERS
from jinja2.sandbox import SandboxedEnvironment

from functions.documents.editing.arguments import is_missing
from functions.documents.paragraphs.markup import NOT_IN_XML
from functions.documents.templates.inserts import TOKEN, Inserts, cell_setting, is_insert, sized
from functions.documents.templates.tags import Tag, straightened, tags_in
from ontology.errors import InvalidValue, OntologyError, listing

Context = Mapping[str, Any]

_RESERVED = re.compile("[\ufdd0-\ufdef]")
"""Unicode keeps these for a program's own use. Here they stand for tags and for XML."""
_INSERTS = "the inserts"
"""Their key in the context. No tag can name it."""
_TEXT_FILTERS = (
    *("string", "safe", "e", "escape", "forceescape", "format", "join", "replace", "trim"),
    *("upper", "lower", "title", "capitalize", "center", "striptags", "pprint"),
)
"""Those that would write bytes as "b'...'"."""
_MOST_COMPILED = 128
"""How many templates are kept compiled, since each cell of a repeated row is run many times."""


def render(
    pieces: Sequence[str | Tag],
    context: Context,
    encode: Callable[[str], str] = str,
    inserts: Inserts | None = None,
) -> str:
    """Run a template that is given as its tags and the text between them, which is only copied.

    `encode` spells each value as the text around it is spelled. Without `inserts`, which
    collects them, a value that is a picture is an error.
    """
    sources = [each if isinstance(each, str) else _source_of(each) for each in pieces]
    try:
        return _template("".join(sources), encode).render({**context, _INSERTS: inserts})
    except OntologyError:
        raise
    except Exception as error:  # Jinja's own, or any that an expression raises.
        tag = _tag_at(_line_of(error), pieces, sources)
        raise _failure(f"{tag.place}, at {tag}" if tag else "a tag", error, context) from None


def evaluated(expression: str, context: Context) -> Any:
    """Return the value of an expression, such as "items[0].price". Call it in `explaining`."""
    value = _expression(expression)(context)
    return None if value is None else _checked(value)


def cell_value(expression: str, context: Context) -> Any:
    """Like `evaluated`, but return only what a workbook's cell can hold."""
    value = _unless_binary(evaluated(expression, context))
    return str(value) if isinstance(value, list | dict | tuple) else value


def only_placeholder(text: str, place: str) -> str | None:
    """Return the expression of a text that is one placeholder and nothing else, or else None."""
    text = text.strip()
    match tags_in(text, place):
        case [(0, end, tag)] if end == len(text) and tag.is_value:
            return tag.source
    return None


def loop_in(text: str, unit: str) -> re.Match[str] | None:
    """Find a tag such as `{%slide for item in items %}`. The groups are "item" and "items"."""
    return re.search(rf"\{{%\s*{unit}\s+for\s+(\w+)\s+in\s+(.*?)%\}}", straightened(text))


@contextmanager
def explaining(place: str, context: Context) -> Iterator[None]:
    """Turn an error in evaluating the template at this place into `InvalidValue`."""
    try:
        yield
    except OntologyError:
        raise
    except Exception as error:  # Jinja's own, or any that an expression raises.
        raise _failure(place, error, context) from None


def _failure(place: str, error: Exception, context: Context) -> InvalidValue:
    names = listing(sorted(map(str, context)), 30) or "nothing"
    reason = error.message if isinstance(error, TemplateSyntaxError) else error
    return InvalidValue(
        f"The template fails in {place}: {str(reason).rstrip('.')}. The context has: {names}. "
        "Correct the tag, or the context."
    )


def _source_of(tag: Tag) -> str:
    """Each tag starts a line of the source, so that the line of an error tells its tag."""
    if tag.is_value:
        return f"\3\n{tag.source} \4"
    return f"\1\n{tag.source} \2" if tag.source else "\5\n\6"


def _line_of(error: Exception) -> int:
    if isinstance(error, TemplateSyntaxError):
        return error.lineno
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == "<template>"]
    return lines[-1] if lines else 1


def _tag_at(line: int, pieces: Sequence[str | Tag], sources: list[str]) -> Tag | None:
    """Return the tag that is on a line of the source, or else the last one before it."""
    reached, last = 1, None
    for piece, source in zip(pieces, sources, strict=True):
        if isinstance(piece, Tag) and reached < line:
            last = piece
        reached += source.count("\n")
    return last


def _checked(value: Any) -> Any:
    if isinstance(value, Undefined):
        return str(value)  # Which raises.
    if callable(value):
        raise TypeError(f"{getattr(value, '__name__', 'it')} is a function: call it, with ()")
    if type(value).__module__.startswith("docxtpl"):
        raise TypeError(f"docxtpl's {type(value).__name__} is not taken: give a str or an image")
    if hasattr(value, "unescape"):  # After |e, which is needless, since all values are text.
        return value.unescape()
    return value


def _unless_binary(value: Any) -> Any:
    """Return a value, unless it is or holds something that has no text."""
    items = value.values() if isinstance(value, dict) else value
    if isinstance(value, list | tuple | dict | set):
        for each in items:
            _unless_binary(each)
    elif not isinstance(value, Undefined) and is_insert(value):
        raise TypeError(
            "a picture or bytes cannot be written as text. Give each picture a tag of its own, "
            "in a document or on a slide. In a workbook, put its tag in the alternative text of a "
            "picture for it to replace"
        )
    return value


def _written(value: Any, inserts: Inserts | None, encode: Callable[[str], str]) -> str:
    """Return the text for a placeholder's value."""
    if inserts is not None and not isinstance(value, Undefined) and is_insert(value):
        return inserts.token_for(value)
    if inserts is not None and inserts.by_token and isinstance(value, str):
        pieces = TOKEN.split(_checked(value))  # What a macro or a `set` block has made.
        return "".join(x if x in inserts.by_token else encode(as_text(x)) for x in pieces)
    return encode(as_text(value))


def as_text(value: Any) -> str:
    """Return a value as text that XML can hold. Call it in `explaining`."""
    text = "" if is_missing(value) else str(_unless_binary(_checked(value)))
    return _RESERVED.sub("", NOT_IN_XML.sub("", re.sub(r"\r\n?|\v", "\n", text)))


@lru_cache(maxsize=_MOST_COMPILED)
def _template(source: str, encode: Callable[[str], str]) -> Template:
    return _encoding_with(encode).from_string(source)


@lru_cache(maxsize=_MOST_COMPILED)
def _expression(source: str) -> Callable[[Context], Any]:
    return _ENVIRONMENT.compile_expression(source, undefined_to_none=False)


@cache
def _encoding_with(encode: Callable[[str], str]) -> SandboxedEnvironment:
    @pass_context
    def finalize(context: Context, value: Any) -> str:
        return _written(value, context[_INSERTS], encode)

    return _ENVIRONMENT.overlay(finalize=finalize)


def _for_field_code(value: Any) -> str:
    """Escape a value, so that it cannot end the quoted argument that it is put in."""
    return re.sub(r'["\\]', r"\\\g<0>", as_text(value))


def _for_text_only(filter: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(filter)
    def checking(*arguments: Any, **options: Any) -> Any:
        listed = [list(x) if isinstance(x, Iterator) else x for x in arguments]
        # `join` may be told which attribute of each item to take, and then writes no other.
        takes_one = "attribute" in options or (filter is FILTERS["join"] and len(listed) > 3)
        return filter(*(listed if takes_one else _unless_binary(listed)), **options)

    return checking


class _Compiler(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        """Send each operand of `~` through `string`, which refuses bytes."""
        for joined in list(node.find_all(nodes.Concat)):
            joined.nodes = [nodes.Filter(x, "string", [], [], None, None) for x in joined.nodes]
        node.set_environment(self.environment)
        super().visit_Template(node, frame)


class _Environment(SandboxedEnvironment):
    code_generator_class = _Compiler
    intercepted_binops = frozenset("%")

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        """Refuse bytes in `"%s" % value`."""
        return super().call_binop(context, operator, left, _unless_binary(right))

    def getattr(self, obj: Any, attribute: str) -> Any:
        """`order.items` is the entry of that name, if there is one, and not dict's method."""
        if isinstance(obj, Mapping) and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)


# The delimiters are control codes, which XML cannot hold, so no text of a file is read as a tag.
_ENVIRONMENT = _Environment(
    block_start_string="\1",
    block_end_string="\2",
    variable_start_string="\3",
    variable_end_string="\4",
    comment_start_string="\5",
    comment_end_string="\6",
    undefined=StrictUndefined,
    keep_trailing_newline=True,
)
_ENVIRONMENT.filters |= {
    **{name: _for_text_only(_ENVIRONMENT.filters[name]) for name in _TEXT_FILTERS},
    **{side: partial(sized, side=side) for side in ("width", "height")},
    "cell_setting": cell_setting,
    "for_field_code": _for_field_code,
}
