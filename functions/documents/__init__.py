"""Reads and edits Office files, changing only what was asked."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from functions.documents.checking import check
    from functions.documents.commenting.adding import add_comment
    from functions.documents.commenting.comment import Comment
    from functions.documents.commenting.reading import comments
    from functions.documents.comparing import diff
    from functions.documents.drawing.chart_data import replace_chart_data
    from functions.documents.drawing.pictures import replace_picture
    from functions.documents.editing.deleting import delete
    from functions.documents.editing.footnoting import add_footnote
    from functions.documents.editing.inserting import insert_document, insert_paragraphs
    from functions.documents.editing.redlining import redline
    from functions.documents.editing.replacing import replace
    from functions.documents.editing.rows_and_columns import (
        append_rows,
        delete_columns,
        delete_rows,
        insert_columns,
        insert_rows,
    )
    from functions.documents.editing.setting import set_text
    from functions.documents.editing.updating import update_references
    from functions.documents.errors import CannotEdit, NoMatch, UnreadableFile
    from functions.documents.files import Edited
    from functions.documents.merging.conflicts import MergeConflict
    from functions.documents.merging.versions import merge
    from functions.documents.pdf.converting import to_pdf
    from functions.documents.reading.cell_values import cells
    from functions.documents.reading.outlining import outline
    from functions.documents.reading.searching import find, passages, text
    from functions.documents.rendering import render
    from functions.documents.slides.editing.adding import add_slide
    from functions.documents.slides.editing.arranging import copy_slide, delete_slide, move_slide
    from functions.documents.templates.filling import fill
    from functions.documents.word.forms.filling import fill_form, form_fields
    from functions.documents.word.revisions.reviewing import Revision, accept, reject, revisions
    from functions.documents.workbook.editing.cells import set_cells
    from functions.documents.workbook.editing.recalculating import recalculate
    from functions.documents.workbook.formulas import Formula
    from functions.documents.workbook.merging.reapplying import reapply
    from functions.documents.workbook.reading.tracing import trace
    from functions.documents.workbook.structure.sheets import copy_sheet, delete_sheet, rename_sheet
    from functions.documents.workbook.structure.sorting import sort_rows

__all__ = [
    "CannotEdit",
    "Comment",
    "Edited",
    "Formula",
    "MergeConflict",
    "NoMatch",
    "Revision",
    "UnreadableFile",
    "accept",
    "add_comment",
    "add_footnote",
    "add_slide",
    "append_rows",
    "cells",
    "check",
    "comments",
    "copy_sheet",
    "copy_slide",
    "delete",
    "delete_columns",
    "delete_rows",
    "delete_sheet",
    "delete_slide",
    "diff",
    "fill",
    "fill_form",
    "find",
    "form_fields",
    "insert_columns",
    "insert_document",
    "insert_paragraphs",
    "insert_rows",
    "merge",
    "move_slide",
    "outline",
    "passages",
    "reapply",
    "recalculate",
    "redline",
    "reject",
    "rename_sheet",
    "render",
    "replace",
    "replace_chart_data",
    "replace_picture",
    "revisions",
    "set_cells",
    "set_text",
    "sort_rows",
    "text",
    "to_pdf",
    "trace",
    "update_references",
]

# Each is imported on first use, since the host imports this package and needs none of their
# libraries.
_HOMES = {
    "CannotEdit": "errors",
    "Comment": "commenting.comment",
    "Edited": "files",
    "Formula": "workbook.formulas",
    "MergeConflict": "merging.conflicts",
    "NoMatch": "errors",
    "Revision": "word.revisions.reviewing",
    "UnreadableFile": "errors",
    "accept": "word.revisions.reviewing",
    "add_comment": "commenting.adding",
    "add_footnote": "editing.footnoting",
    "add_slide": "slides.editing.adding",
    "append_rows": "editing.rows_and_columns",
    "cells": "reading.cell_values",
    "check": "checking",
    "comments": "commenting.reading",
    "copy_sheet": "workbook.structure.sheets",
    "copy_slide": "slides.editing.arranging",
    "delete": "editing.deleting",
    "delete_columns": "editing.rows_and_columns",
    "delete_rows": "editing.rows_and_columns",
    "delete_sheet": "workbook.structure.sheets",
    "delete_slide": "slides.editing.arranging",
    "diff": "comparing",
    "fill": "templates.filling",
    "fill_form": "word.forms.filling",
    "find": "reading.searching",
    "form_fields": "word.forms.filling",
    "insert_columns": "editing.rows_and_columns",
    "insert_document": "editing.inserting",
    "insert_paragraphs": "editing.inserting",
    "insert_rows": "editing.rows_and_columns",
    "merge": "merging.versions",
    "move_slide": "slides.editing.arranging",
    "outline": "reading.outlining",
    "passages": "reading.searching",
    "reapply": "workbook.merging.reapplying",
    "recalculate": "workbook.editing.recalculating",
    "redline": "editing.redlining",
    "reject": "word.revisions.reviewing",
    "rename_sheet": "workbook.structure.sheets",
    "render": "rendering",
    "replace": "editing.replacing",
    "replace_chart_data": "drawing.chart_data",
    "replace_picture": "drawing.pictures",
    "revisions": "word.revisions.reviewing",
    "set_cells": "workbook.editing.cells",
    "set_text": "editing.setting",
    "sort_rows": "workbook.structure.sorting",
    "text": "reading.searching",
    "to_pdf": "pdf.converting",
    "trace": "workbook.reading.tracing",
    "update_references": "editing.updating",
}
HOMES = sorted({f"{__name__}.{home}" for home in _HOMES.values()})
"""The modules that define the public names, for the sandbox to import in advance."""


def __dir__() -> list[str]:
    return list({*globals(), *__all__})


if not TYPE_CHECKING:  # Or a type checker would accept any name.

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = import_module(f"{__name__}.{_HOMES[name]}")
        return globals().setdefault(name, getattr(module, name))
