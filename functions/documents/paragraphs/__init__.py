"""Paragraphs and runs, which Word, slides, charts and cells share."""
