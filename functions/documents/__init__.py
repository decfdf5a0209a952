"""Reads and edits Office files, changing only what was asked."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from functions.documents.comparing import diff
    from functions.documents.drawing.pictures import replace_chart_data, replace_picture
    from functions.documents.files import CannotEdit, Edited, NoMatch, UnreadableFile
    from functions.documents.outlining import outline
    from functions.documents.rendering import render
    from functions.documents.replacing import replace
    from functions.documents.searching import find, text
    from functions.documents.slides.editing import copy_slide, delete_slide, move_slide
    from functions.documents.templates.filling import fill
    from functions.documents.workbook.cells import append_rows, set_cells
    from functions.documents.workbook.formulas import Formula
    from functions.documents.workbook.reapplying import reapply

__all__ = [
    "CannotEdit",
    "Edited",
    "Formula",
    "NoMatch",
    "UnreadableFile",
    "append_rows",
    "copy_slide",
    "delete_slide",
    "diff",
    "fill",
    "find",
    "move_slide",
    "outline",
    "reapply",
    "render",
    "replace",
    "replace_chart_data",
    "replace_picture",
    "set_cells",
    "text",
]

# Imported on first use, since the host imports this package and needs none of their libraries.
HOMES = tuple(
    f"{__name__}.{home}"
    for home in (
        *(
            "files",
            "comparing",
            "searching",
            "slides.editing",
            "rendering",
            "outlining",
            "drawing.pictures",
        ),
        *(
            "replacing",
            "templates.filling",
            "workbook.formulas",
            "workbook.cells",
            "workbook.reapplying",
        ),
    )
)


def __dir__() -> list[str]:
    return list({*globals(), *__all__})


if not TYPE_CHECKING:  # Or a type checker would accept any name.

    def __getattr__(name: str) -> object:
        for module in map(import_module, HOMES if name in __all__ else ()):
            if hasattr(module, name):
                return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
