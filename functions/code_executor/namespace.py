"""The names that an agent's code can use without importing them."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pkgutil import resolve_name
from typing import Any

from functions.execution.invocation.libraries import provided_names
from functions.loading.catalog import Catalog
from ontology.client.object_set import object_set_class
from ontology_sdk import FoundryClient


def fresh_namespace(catalog: Catalog, input_data: str | None) -> dict[str, Any]:
    """Return the globals for one run: the libraries, the types, `client` and `input_data`."""
    schema = catalog.schema
    return {
        "__name__": "__main__",
        **_provided(*catalog.preloaded),
        **{type_schema.name: type_schema.cls for type_schema in schema},
        **{f"{type_schema.name}ObjectSet": object_set_class(type_schema) for type_schema in schema},
        "client": FoundryClient(),
        "input_data": input_data,
    }


@contextmanager
def readable_printing() -> Iterator[None]:
    """Inside the block, make pandas print every column, and numpy 3 rather than np.int64(3)."""
    numpy = _provided()["numpy"]
    pandas = _provided()["pandas"]
    display = ("display.max_columns", None, "display.width", 10_000, "display.max_colwidth", 200)
    with pandas.option_context(*display), numpy.printoptions(legacy="1.25"):
        yield


@cache
def _provided(*preloaded: str) -> dict[str, Any]:
    return {name: resolve_name(origin) for name, origin in provided_names(preloaded).items()}
