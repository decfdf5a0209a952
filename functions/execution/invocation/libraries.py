"""The libraries that a worker imports in advance, and their names in an agent's code."""

from collections.abc import Iterable

from functions import documents

_MODULES = "sys os json re math random collections datetime pandas numpy pptx openpyxl docx jinja2"

# Each name, and where it comes from, as `module:attribute`.
_PROVIDED = {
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

# The sandbox imports these before it forks. PIL's submodules are listed so that code can write
# `PIL.ImageDraw.Draw(...)` with no import.
LIBRARIES = [
    *sorted({origin.partition(":")[0] for origin in _PROVIDED.values()}),
    *documents.HOMES,
    "PIL.ImageDraw",
    "PIL.ImageFont",
    "PIL.ImageOps",
    "PIL.ImageFilter",
    "PIL.ImageEnhance",
]


def provided_names(preloaded: Iterable[str]) -> dict[str, str]:
    """Return each name that an agent's code need not import, with its `module:attribute`.

    `preloaded` is `[sandbox] preload`. Each of its modules adds the name of its top-level package.
    """
    packages = (module.partition(".")[0] for module in preloaded)
    return {name: f"{name}:" for name in packages} | _PROVIDED
