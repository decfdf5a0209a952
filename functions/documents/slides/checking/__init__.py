"""Checks a deck: how its parts refer to each other, and how its slides are laid out."""

from functions.documents.slides.checking.layout import check_layout, notes_on_missing_fonts
from functions.documents.slides.checking.structure import CHECKS as _STRUCTURE_CHECKS

__all__ = ["CHECKS", "notes_on_missing_fonts"]

CHECKS = (*_STRUCTURE_CHECKS, check_layout)
