"""Reads and edits Office files, changing only what was asked."""

from functions.documents.comparing import diff
from functions.documents.files import CannotEdit, Edited, NoMatch, UnreadableFile
from functions.documents.filling import fill
from functions.documents.outlining import outline
from functions.documents.pictures import replace_chart_data, replace_picture
from functions.documents.rendering import render
from functions.documents.replacing import replace
from functions.documents.searching import find, text
from functions.documents.slides import copy_slide, delete_slide, move_slide
from functions.documents.workbooks.cells import append_rows, set_cells
from functions.documents.workbooks.formulas import Formula
from functions.documents.workbooks.reapplying import reapply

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
