"""The names that an agent's code can use without importing them."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pkgutil import resolve_name
from typing import Any

from ontology.client.object_set import object_set_class
from ontology.schema.model import Schema
from ontology_sdk import FoundryClient

_MODULES = "sys os json re math random collections datetime pandas numpy pptx openpyxl docx jinja2"

# Each name, and where it comes from, as `module:attribute`.
PROVIDED = {
    **{name: f"{name}:" for name in (*_MODULES.split(), "PIL", "ontology_sdk")},
    "timedelta": "datetime:timedelta",
    "date": "datetime:date",
    "Decimal": "decimal:Decimal",
    "BytesIO": "io:BytesIO",
    "pd": "pandas:",
    "np": "numpy:",
    "Presentation": "pptx:Presentation",
    "Document": "docx:Document",
    "Image": "PIL.Image:",
    "PILImage": "PIL.Image:",
    "FoundryClient": "ontology_sdk:FoundryClient",
    "documents": "functions.documents:",
}

# For the sandbox to import before it forks. `PIL.ImageDraw.Draw(...)` then works as it stands.
LIBRARIES = [
    *sorted({origin.partition(":")[0] for origin in PROVIDED.values()}),
    *("PIL.ImageDraw", "PIL.ImageFont", "PIL.ImageOps", "PIL.ImageFilter", "PIL.ImageEnhance"),
]


def fresh_namespace(schema: Schema, input_data: str | None) -> dict[str, Any]:
    return {
        "__name__": "__main__",
        **_provided(),
        **{described.name: described.cls for described in schema},
        **{f"{described.name}ObjectSet": object_set_class(described) for described in schema},
        "client": FoundryClient(),
        "input_data": input_data,
    }


@contextmanager
def readable_printing() -> Iterator[None]:
    """pandas shows every column, and numpy prints 3 rather than np.int64(3)."""
    numpy, pandas = _provided()["numpy"], _provided()["pandas"]
    display = ("display.max_columns", None, "display.width", 10_000, "display.max_colwidth", 200)
    with pandas.option_context(*display), numpy.printoptions(legacy="1.25"):
        yield


@cache
def _provided() -> dict[str, Any]:
    return {name: resolve_name(origin) for name, origin in PROVIDED.items()}
