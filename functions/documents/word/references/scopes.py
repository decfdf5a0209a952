"""Tells from the words around a typed reference whose numbers it uses."""

import re
from typing import Literal

Scope = Literal["own", "unstated", "unclear", "other", "law"]
"""The words say that it is to this document, say nothing, cast doubt on that, or name another
document (which may be a schedule of this one) or a law."""

TITLE = r"(?:\s*\([^()]{3,80}\))?+"

_ASIDE = rf"{TITLE}(?:\s\(?inclusive\)?)?"
_LAW = r"(?:Act|Code|Regulations?|Directive|GDPR|Convention|Treaty|Ordinance|(?:[A-Z]\.){3,})"
_ATTACHMENT = r"(?i:schedule|annex|appendix|exhibit|attachment|part)"
_DOCUMENT = (
    rf"(?:{_ATTACHMENT}|(?i:agreement|contract|lease|licen[cs]e|deed|letter|policy|order|notice"
    r"|report|terms|conditions|rules|specification|addendum|standard|form|plan|indenture))"
)

_OF_A_LAW = re.compile(
    rf"{_ASIDE}\s(?:of\s(?:the\s)?(?:(?:[A-Z(\d]\S*|of|and|at)\s){{0,8}}|(?:[A-Z]\S*\s){{0,4}})"
    rf"{_LAW}(?!\w)"
)
_AFTER_A_LAW = re.compile(rf"\b{_LAW}(?:\s(?:of\s)?\d{{4}})?\s$")
_OF_THIS = re.compile(
    rf"{_ASIDE}\s\(?(?:above|below|here(?:of|in|to|under)|of\sth(?:is|ese)\s(?!{_ATTACHMENT}\b))"
    r"(?!,?\sof\s(?!this\b))"
)
_OF_ANOTHER = re.compile(
    rf"{_ASIDE}(?:\s\(?(?:above|below)\)?)?,?\s(?:there(?:of|in|to|under)\b|of\s|[A-Z]{{2,}}\b"
    rf"|in\s(?:the\s)?[A-Z]|(?:in|to|under|from)\s(?!this\b)(?:\w+\s){{0,3}}{_DOCUMENT}\b"
    r"(?!\s(?:to|that)\b))"
)
_AFTER_ANOTHER = re.compile(
    r"(?:[a-z,]\s[A-Z]\w*(?:['\u2019]s)?|\b[A-Z]{2,}(?:\s\d+)?|\b(?:its|their|said)"
    rf"|\b{_ATTACHMENT}\s\w+,?)\s$"
)
_AFTER_A_NAME = re.compile(
    rf"(?:\b{_LAW}(?:\s\d{{4}})?|(?<![Tt]his\s)\b(?=[A-Z]){_DOCUMENT}|\b{_ATTACHMENT}\s\w+)"
    r"(?:[,:]\s|\s\((?:see\s)?|\sat\s)$"
    r"|(?i:\b(?:new|former|original|existing)\s)$"
)
_INSIDE_A_DIVISION = re.compile(r"(?i)\b(?:article|section|clause)\s[\dIVX][\w.()]*,?\s$")
_UNDOTTED_PART = re.compile(r"(?i)(?:sub-?|para|item)[a-z]*\.?\s(?!\d+\.\d)")
_IS_AMENDED = re.compile(
    rf"{_ASIDE}\s(?:is|are|shall\sbe|will\sbe)\s(?:hereby\s)?"
    r"(?:amended|deleted|replaced|renumbered|inserted|added|varied|restated)\b"
)
_LOOK_BACK = 60


def scope_of(text: str, start: int, end: int) -> Scope:
    """Return whose numbers the reference between two positions of a paragraph uses."""
    if text[start:end].isupper() and text[start].isalpha():
        # In a clause that is all in capitals, they mark no names.
        text = re.sub("[A-Z]+", lambda word: word[0].lower(), text)
    before = text[max(start - _LOOK_BACK, 0) : start]
    if before.lower().endswith("this ") or _OF_THIS.match(text, end):
        return "own"
    if _OF_A_LAW.match(text, end) or _AFTER_A_LAW.search(before):
        return "law"
    if _OF_ANOTHER.match(text, end) or _IS_AMENDED.match(text, end):
        return "other"
    is_inside = _INSIDE_A_DIVISION.search(before) and _UNDOTTED_PART.match(text, start)
    if _AFTER_ANOTHER.search(before) or _AFTER_A_NAME.search(before) or is_inside:
        return "unclear"
    return "unclear" if _is_quoted(text, start) else "unstated"


def _is_quoted(text: str, position: int) -> bool:
    is_in_curly = text.rfind("“", 0, position) > text.rfind("”", 0, position)
    return is_in_curly or text.count('"', 0, position) % 2 == 1
