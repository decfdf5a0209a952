"""Gives paragraphs and strings new words, for `replace` and `set_text`."""
