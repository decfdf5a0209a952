"""Checks a Word document."""

from functions.documents.word.checking.controls import check_controls
from functions.documents.word.checking.fields import check_fields
from functions.documents.word.checking.references import check_ids, check_notes, check_styles
from functions.documents.word.checking.staleness import check_references
from functions.documents.word.checking.structure import check_structure

CHECKS = (
    check_structure,
    check_fields,
    check_notes,
    check_ids,
    check_styles,
    check_controls,
    check_references,
)
