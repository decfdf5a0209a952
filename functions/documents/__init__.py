"""Helpers for Office files."""

from functions.documents.reading import text

__all__ = ["text"]
