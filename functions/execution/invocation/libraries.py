"""The libraries that a worker has imported before it is given any code."""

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

# For the sandbox to import before it forks. `PIL.ImageDraw.Draw(...)` then works as it stands.
LIBRARIES = [
    *sorted({origin.partition(":")[0] for origin in _PROVIDED.values()}),
    *documents.HOMES,
    *("PIL.ImageDraw", "PIL.ImageFont", "PIL.ImageOps", "PIL.ImageFilter", "PIL.ImageEnhance"),
]


def provided_names(preloaded: Iterable[str]) -> dict[str, str]:
    """The names for an agent's code, with the packages of `[sandbox] preload`."""
    packages = (module.partition(".")[0] for module in preloaded)
    return {name: f"{name}:" for name in packages} | _PROVIDED
